// Times a begin and an end of libcube_timers. Prints nanoseconds, as bench/src/timers.rs does.
#define _POSIX_C_SOURCE 200809L
#include <cube_timers.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 200, PAIRS = 20000, MANY = 100 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

// Visits `count` regions in turn. Returns whether the first one has all its visits.
static int measure(const char *job, int count) {
    cube_timers_id regions[MANY] = {0};
    for (int i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%d of %d", i, count);
        regions[i] = cube_timers_region(name);
    }
    double clocks = 1e9, pair = 1e9, visits;
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec time;
        const double start = now();
        for (int i = 0; i < 2 * PAIRS; i++)
            clock_gettime(CLOCK_MONOTONIC, &time);
        const double middle = now();
        for (int turn = 0; turn < PAIRS / count; turn++) {
            for (int i = 0; i < count; i++) {
                cube_timers_begin(regions[i]);
                cube_timers_end(regions[i]);
            }
        }
        const double first = (middle - start) / PAIRS, second = (now() - middle) / PAIRS;
        clocks = first < clocks ? first : clocks;
        pair = second < pair ? second : pair;
    }
    cube_timers_read(regions[0], "visits", &visits);
    printf("%s\t%.1f\t%.1f\n", job, pair, clocks);
    return visits * count == ROUNDS * PAIRS;
}

int main(void) {
    CUBE_TIMERS_BEGIN("outer");
    const int is_right = measure("C, a region", 1) && measure("C, 100 regions in turn", MANY);
    CUBE_TIMERS_END("outer");
    return !is_right;
}
