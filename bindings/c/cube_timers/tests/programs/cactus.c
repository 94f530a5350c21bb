// Cactus's calls, with a clock of the program's own.
#include "check.h"
#include <cctk_Timers.h>
#include <string.h>

static long messages;
static int instances;

static void *create(int timer) {
    CHECK(CCTK_TimerName(timer));
    instances++;
    return calloc(1, sizeof(long));
}

static void destroy(int timer, void *sum) {
    CHECK(CCTK_TimerName(timer));
    instances--;
    free(sum);
}

static void start(int timer, void *sum) { (void)timer, *(long *)sum -= messages; }
static void stop(int timer, void *sum) { (void)timer, *(long *)sum += messages; }
static void reset(int timer, void *sum) { (void)timer, *(long *)sum = 0; }

// cppcheck-suppress constParameterCallback
static void get(int timer, void *sum, cTimerVal *values) {
    (void)timer;
    values->type = val_long;
    values->heading = "messages sent";
    values->units = "occ";
    values->val.l = *(const long *)sum;
}

int main(void) {
    const cClockFuncs functions = {"messages", 1,     create, destroy, start,
                                   stop,       reset, get,    NULL,    NULL};
    OK(cube_timers_configure("clocks=manual,report=report.cubex"));
    int evolve = CCTK_TimerCreate("evolve");
    CHECK(evolve == 0 && CCTK_TimerCreate("evolve") == -3 && CCTK_TimerCreate(NULL) == -1);
    cTimerData *early = CCTK_TimerCreateData();
    CHECK(CCTK_ClockRegister("messages", &functions) == 2 && CCTK_ClockRegister("x", NULL) == -1);
    int unnamed = CCTK_TimerCreateI();
    CHECK(instances == 2 && CCTK_NumTimers() == 2 && CCTK_NumClocks() == 3);
    CHECK(!strcmp(CCTK_TimerName(unnamed), "UNNAMED TIMER 1") && !CCTK_TimerName(2));
    CHECK(!strcmp(CCTK_ClockName(1), "getrusage") && !CCTK_ClockName(-1));
    CHECK(CCTK_ClockHandle("messages") == 2 && CCTK_ClockHandle("sundial") == -1);

    OK(CCTK_TimerStart("evolve") || cube_timers_advance(1) || CCTK_TimerStartI(unnamed));
    messages += 7;
    CHECK(CCTK_TimerIsRunning("evolve") == 1 && CCTK_TimerStartI(evolve) == -1);
    OK(cube_timers_advance(2) || CCTK_TimerStopI(evolve) || CCTK_TimerStop("UNNAMED TIMER 1"));
    CHECK(CCTK_TimerIsRunningI(evolve) == 0 && CCTK_TimerIsRunningI(9) < 0);
    CHECK(CCTK_TimerStop("evolve") == -1 && CCTK_TimerStart("absent") == -1);

    cTimerData *data = CCTK_TimerCreateData();
    OK(CCTK_Timer("evolve", data) || CCTK_TimerI(unnamed, early));
    CHECK(CCTK_NumTimerClocks(data) == 3 && CCTK_NumTimerClocks(early) == 2);
    const cTimerVal *wall = CCTK_GetClockValue("gettimeofday", data);
    CHECK(wall->type == val_double && wall->val.d == 3 && CCTK_TimerClockSeconds(wall) == 3);
    CHECK(CCTK_TimerClockResolution(wall) > 0 && early->vals[0].seconds == 2);
    CHECK(CCTK_TimerClockSeconds(CCTK_GetClockValue("getrusage", data)) > 0);
    CHECK(!strcmp(CCTK_TimerClockName(CCTK_GetClockValueI(2, data)), "messages sent"));
    CHECK(data->vals[2].val.l == 7 && !CCTK_GetClockValueI(3, data) && CCTK_TimerI(0, NULL) < 0);
    OK(CCTK_TimerPrintData("evolve", "gettimeofday"));
    OK(CCTK_TimerResetI(unnamed) || CCTK_TimerReset("UNNAMED TIMER 1"));
    OK(CCTK_TimerPrintDataI(-1, 2));

    OK(CCTK_TimerStartI(unnamed) || cube_timers_advance(5) || CCTK_TimerDestroyI(unnamed));
    CHECK(CCTK_TimerCreate("UNNAMED TIMER 1") == unnamed && !CCTK_TimerI(unnamed, data));
    CHECK(data->vals[0].seconds == 0);
    OK(CCTK_TimerDestroy("evolve") || CCTK_TimerDestroyI(unnamed));
    CHECK(instances == 0 && CCTK_TimerDestroyI(evolve) == -1);
    return CCTK_TimerDestroyData(data) || CCTK_TimerDestroyData(early);
}
