#include <cube_timers.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(int holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s; last error: %s\n", line, text, cube_timers_last_error());
        _Exit(1);
    }
}

#define CHECK(condition) check((condition) ? 1 : 0, #condition, __LINE__)
#define OK(call) CHECK((call) == CUBE_TIMERS_OK)

static inline double total(const char *region, const char *quantity) {
    double value;
    OK(cube_timers_read(cube_timers_region(region), quantity, &value));
    return value;
}

static inline void spend(const char *region, double seconds) {
    OK(cube_timers_begin(cube_timers_region(region)));
    OK(cube_timers_advance(seconds));
    OK(cube_timers_end(cube_timers_region(region)));
}
