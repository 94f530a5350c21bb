// Times a begin and an end of libcube_timers. Prints nanoseconds, as bench/src/timers.rs does.
#define _POSIX_C_SOURCE 200809L
#include <cube_timers.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 200, PAIRS = 20000 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void) {
    const cube_timers_id region = cube_timers_region("inner");
    double clocks = 1e9, pair = 1e9, visits;
    CUBE_TIMERS_BEGIN("outer");
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec time;
        const double start = now();
        for (int i = 0; i < 2 * PAIRS; i++)
            clock_gettime(CLOCK_MONOTONIC, &time);
        const double middle = now();
        for (int i = 0; i < PAIRS; i++) {
            cube_timers_begin(region);
            cube_timers_end(region);
        }
        const double first = (middle - start) / PAIRS, second = (now() - middle) / PAIRS;
        clocks = first < clocks ? first : clocks;
        pair = second < pair ? second : pair;
    }
    CUBE_TIMERS_END("outer");
    cube_timers_read(region, "visits", &visits);
    printf("C, shared library\t%.1f\t%.1f\n", pair, clocks);
    return visits != ROUNDS * PAIRS;
}
