// Times a reading of the timers after 1,000 and after 10,000 ended threads. Exits 1 if it grows.
#define _POSIX_C_SOURCE 200809L
#include <cube_timers.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 20, READINGS = 100, MOST_GROWTH = 2 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void *serve(void *unused) {
    CUBE_TIMERS_BEGIN("request");
    CUBE_TIMERS_END("request");
    return unused;
}

// The nanoseconds of a reading, once this many threads have ended.
static double reading_after(int threads) {
    static int ended;
    for (; ended < threads; ended++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, NULL) || pthread_join(thread, NULL))
            exit(2);
    }
    double best = 1e18, visits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int i = 0; i < READINGS; i++)
            cube_timers_read(cube_timers_region("request"), "visits", &visits);
        const double each = (now() - start) / READINGS;
        best = each < best ? each : best;
    }
    if (visits != threads)
        exit(2);
    return best;
}

int main(void) {
    const double few = reading_after(1000);
    const double many = reading_after(10000);
    const int holds = many <= MOST_GROWTH * few;
    printf("A reading of the timers takes %.0f ns after 1,000 ended threads, and %.0f ns after "
           "10,000: %s\n",
           few, many, holds ? "ok" : "FAILED");
    return !holds;
}
