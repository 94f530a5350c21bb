/* Counts primes on several threads. Those with the larger numbers keep the others waiting. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>

#include "measure.h"

enum { ROUNDS = 5, BLOCK = 100000 };

typedef struct {
    int number;
    long primes;
} Worker;

static pthread_barrier_t barrier;

static long count_primes(int first, int end) {
    measure_enter("count_primes");
    long primes = 0;
    for (int candidate = first; candidate < end; candidate++) {
        int divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0)
            divisor++;
        primes += candidate > 1 && divisor * divisor > candidate;
    }
    measure_leave();
    return primes;
}

static void *work(void *argument) {
    Worker *worker = argument;
    measure_thread(worker->number);
    measure_enter("work");
    for (int round = 0; round < ROUNDS; round++) {
        measure_enter("round");
        const int first = (worker->number * ROUNDS + round) * BLOCK;
        worker->primes += count_primes(first, first + BLOCK);
        measure_enter("pthread_barrier_wait");
        pthread_barrier_wait(&barrier);
        measure_leave();
        measure_leave();
    }
    measure_leave();
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s NAME, which writes NAME.cubex\n", argv[0]);
        return 2;
    }
    pthread_t threads[THREADS];
    Worker workers[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int number = 0; number < THREADS; number++) {
        workers[number] = (Worker){number, 0};
        if (pthread_create(&threads[number], NULL, work, &workers[number]) != 0) {
            fputs("cannot start a thread\n", stderr);
            return 1;
        }
    }
    long primes = 0;
    for (int number = 0; number < THREADS; number++) {
        pthread_join(threads[number], NULL);
        primes += workers[number].primes;
    }
    printf("%d threads found %ld primes below %d.\n", THREADS, primes, THREADS * ROUNDS * BLOCK);
    return measure_write(argv[1]) == 0 ? 0 : 1;
}
