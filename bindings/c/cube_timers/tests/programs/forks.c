// Forks while other threads take the library's locks.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int done;

static void *churn(void *unused) {
    for (int i = 0; !done; i++) {
        cube_timers_with_number(cube_timers_region("other"), "n", i % 100);
        spend("other", 0);
        total("main", "time");
    }
    return unused;
}

static void be_child(void) {
    alarm(20);
    spend("child", 2);
    CHECK(total("main", "time") == 2 && total("main", "visits") == 1);
    CHECK(total("before", "visits") == 0 && total("other", "visits") == 0);
    CHECK(total("main", "cpu_time") > 0);
    OK(cube_timers_end(cube_timers_region("main")));
    OK(cube_timers_configure("report=child.cubex"));
    exit(0);
}

int main(void) {
    pthread_t other;
    OK(cube_timers_configure("clocks=manual+cpu,report=report.cubex,trace=trace.paje"));
    OK(cube_timers_configure("every=0.001"));
    OK(cube_timers_begin(cube_timers_region("main")));
    spend("before", 1);
    CHECK(!pthread_create(&other, NULL, churn, NULL));
    for (int i = 0; i < 30; i++) {
        int status;
        if (fork() == 0)
            be_child();
        CHECK(wait(&status) > 0 && status == 0);
    }
    done = 1;
    return pthread_join(other, NULL);
}
