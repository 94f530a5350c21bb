// usage: processes MODE STEPS. Each mode is a way for processes to come to the same file.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void take_steps(int count) {
    for (int step = 0; step < count; step++)
        spend("step", 1);
}

// One after the other, so that none lives to defend its file.
static void fork_writers(int steps) {
    // The clock of files lags by up to a tick of the kernel.
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    for (int child = 0; child < 3; child++) {
        int status;
        if (fork() == 0) {
            take_steps(steps);
            exit(cube_timers_write("w.cubex"));
        }
        CHECK(wait(&status) > 0 && status == 0);
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    const char *mode = argv[1];
    int steps = atoi(argv[2]);
    CUBE_TIMERS_BEGIN("main");
    take_steps(steps);
    if (!strcmp(mode, "hang"))
        sleep(120);
    if (!strcmp(mode, "parent")) {
        CHECK(system("./client steps 3") == 0);
        take_steps(steps);
    }
    if (!strcmp(mode, "fork"))
        fork_writers(steps);
    CUBE_TIMERS_END("main");
    if (!strcmp(mode, "write") || !strcmp(mode, "fork"))
        OK(cube_timers_write("w.cubex"));
    return 0;
}
