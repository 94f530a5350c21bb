// Every call of cube_timers.h, used well and badly.
#include "check.h"
#include <math.h>
#include <pthread.h>
#include <string.h>

static double level = 5;
static const cube_timers_counter *bytes;

// cppcheck-suppress constParameterCallback
static double read_number(void *number) { return *(const double *)number; }

static void *work(void *unused) {
    spend("worker", 4);
    return unused;
}

static void end_main(void) { CUBE_TIMERS_END("main"); }

static void clocks(void) {
    static double denied = NAN;
    double value;
    OK(cube_timers_add_clock("growth", "occ", CUBE_TIMERS_SUM, read_number, &level));
    OK(cube_timers_add_clock("peak", "", CUBE_TIMERS_MAXIMUM | CUBE_TIMERS_PER_THREAD, read_number,
                             &level));
    OK(cube_timers_add_clock("denied", "", CUBE_TIMERS_MINIMUM, read_number, &denied));
    bytes = cube_timers_add_counter("sent", "bytes");
    level = 8;
    OK(cube_timers_count(bytes, 512));
    CHECK(total("main", "growth") == 3 && total("main", "peak") == 8);
    CHECK(total("main", "sent") == 512);
    CHECK(cube_timers_read(cube_timers_region("main"), "denied", &value) ==
          CUBE_TIMERS_UNAVAILABLE);
    CHECK(isnan(value));
}

static void timers(void) {
    cube_timers_id io = cube_timers_region("io");
    double value;
    OK(cube_timers_start(io));
    CHECK(cube_timers_start(io) == CUBE_TIMERS_MISUSE);
    spend("solve", 2);
    OK(cube_timers_reset(io));
    spend("solve", 1);
    OK(cube_timers_stop(io));
    OK(cube_timers_read_timer(io, "time", &value));
    CHECK(value == 1);

    cube_timers_id solve = cube_timers_region_at(NULL, "solve", "solver.c", 7);
    cube_timers_id large =
        cube_timers_with_text(cube_timers_with_number(solve, "n", 9), "by", "cg");
    OK(cube_timers_begin(cube_timers_iteration(3)));
    OK(cube_timers_begin(large));
    OK(cube_timers_end(large));
    OK(cube_timers_end(cube_timers_region("iteration=3")));
    CHECK(total("solve", "visits") == 3);
}

static void checkpoints(void) {
    cube_timers_checkpoints *policy = cube_timers_checkpoints_new(0.1, 0, 0, 0, 0);
    for (int step = 1; step <= 60; step++) {
        spend("step", 1);
        if (cube_timers_checkpoint_due(policy)) {
            OK(cube_timers_checkpoint_begin(policy));
            OK(cube_timers_advance(2));
            OK(cube_timers_checkpoint_end(policy));
            printf("%d ", step);
        }
    }
    CHECK(cube_timers_checkpoint_end(policy) == CUBE_TIMERS_MISUSE);
    cube_timers_checkpoints_free(policy);
}

static void mistakes(void) {
    double value;
    const int two = 2, negative = -1;
    CHECK(cube_timers_begin(cube_timers_region(NULL)) == CUBE_TIMERS_MISUSE);
    CHECK(cube_timers_end(123456) == CUBE_TIMERS_MISUSE);
    CHECK(cube_timers_count(NULL, 1) == CUBE_TIMERS_MISUSE);
    CHECK(cube_timers_count(bytes, NAN) == CUBE_TIMERS_MISUSE);
    CHECK(cube_timers_read(1, "time", NULL) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_read(1, "tiem", &value) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_configure(NULL) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_advance(-1) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_add_clock("a", "", 7, read_number, &level) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_add_clock("a", "", 0, NULL, NULL) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_set_coordinates(1, &two, &two) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_set_coordinates(1, &two, &negative) == CUBE_TIMERS_INVALID);
    CHECK(cube_timers_set_coordinates(1, NULL, NULL) == CUBE_TIMERS_INVALID);
    CHECK(!cube_timers_add_counter("no blanks", "") && !cube_timers_with_number(0, "n", 1));
    CHECK(!cube_timers_checkpoints_new(10, 0, 0, 0, 0) && !cube_timers_checkpoint_due(NULL));
    CHECK(cube_timers_restore("absent.json") == CUBE_TIMERS_IO);
    CHECK(cube_timers_write("absent/report.cubex") == CUBE_TIMERS_IO);
    CHECK(strstr(cube_timers_last_error(), "absent/report.cubex"));
}

int main(void) {
    pthread_t worker;
    OK(cube_timers_configure("clocks=manual,report=report.cubex"));
    OK(cube_timers_set_attribute("case", "calls"));
    atexit(end_main);
    CUBE_TIMERS_BEGIN("main");
    clocks();
    timers();
    checkpoints();
    mistakes();
    CHECK(!pthread_create(&worker, NULL, work, NULL) && !pthread_join(worker, NULL));
    return 0;
}
