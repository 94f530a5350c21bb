#include <cube_timers.h>
#include <stdio.h>

int main(void) {
    double sum = 0, seconds, visits;
    cube_timers_configure("clocks=cpu,report=solver.cubex");
    CUBE_TIMERS_BEGIN("main");
    for (int step = 0; step < 10; step++) {
        CUBE_TIMERS_BEGIN("solve");
        for (int i = 1; i < 100000; i++)
            sum += 1.0 / i;
        CUBE_TIMERS_END("solve");
    }
    cube_timers_read(cube_timers_region("solve"), "visits", &visits);
    cube_timers_read(cube_timers_region("main"), "time", &seconds);
    printf("%g steps gave %.1f in %f s\n", visits, sum, seconds);
    CUBE_TIMERS_END("main");
    return 0;
}
