// Runs until it is killed.
#include "check.h"

int main(void) {
    OK(cube_timers_begin(cube_timers_region("main")));
    for (unsigned step = 0;; step++) {
        OK(cube_timers_begin(cube_timers_iteration(step % 1000)));
        spend("step", 1);
        OK(cube_timers_end(cube_timers_iteration(step % 1000)));
    }
}
