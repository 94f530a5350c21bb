#define _POSIX_C_SOURCE 200809L
#include "measure.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

#include <cubew_cube.h>

enum { MOST_PATHS = 32, NO_PATH = -1 };

/* A call path, with a row of each metric. A thread touches only its own column. */
typedef struct {
    const char *region;
    int parent;
    uint64_t visits[THREADS];
    double seconds[THREADS];
    double entered[THREADS];
} Path;

static Path paths[MOST_PATHS];
static int path_count;
static pthread_mutex_t paths_lock = PTHREAD_MUTEX_INITIALIZER;
static __thread int thread, current = NO_PATH;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int find_or_add_path(const char *region, int parent) {
    pthread_mutex_lock(&paths_lock);
    int id = 0;
    while (id < path_count && (paths[id].parent != parent || strcmp(paths[id].region, region)))
        id++;
    if (id == path_count) {
        assert(path_count < MOST_PATHS);
        paths[path_count++] = (Path){.region = region, .parent = parent};
    }
    pthread_mutex_unlock(&paths_lock);
    return id;
}

void measure_thread(int number) { thread = number; }

void measure_enter(const char *region) {
    current = find_or_add_path(region, current);
    paths[current].visits[thread]++;
    paths[current].entered[thread] = now();
}

void measure_leave(void) {
    Path *path = &paths[current];
    path->seconds[thread] += now() - path->entered[thread];
    current = path->parent;
}

static void define_system(cube_t *cube) {
    cube_node *node = cube_def_node(cube, "node", cube_def_mach(cube, "machine", ""));
    cube_process *process = cube_def_proc(cube, "Process", 0, node);
    for (int number = 0; number < THREADS; number++) {
        char name[32];
        snprintf(name, sizeof name, "Thread %d", number);
        cube_def_thrd(cube, name, number, process);
    }
}

/* The paradigm and the role tell the analyses which regions compute, and which ones wait. */
static cube_region *define_region(cube_t *cube, const char *name) {
    const int is_barrier = strcmp(name, "pthread_barrier_wait") == 0;
    const char *paradigm = is_barrier ? "pthread" : "user";
    const char *role = is_barrier ? "barrier" : "function";
    return cube_def_region(cube, name, name, paradigm, role, -1, -1, "", "", "primes.c");
}

int measure_write(const char *name) {
    cube_t *cube = cube_create(name, CUBE_MASTER, CUBE_FALSE);
    cube_def_attr(cube, "Creator", "cube-rs demo");
    cube_metric *visits = cube_def_met(cube, "Visits", "visits", "UINT64", "occ", "", "",
                                       "Number of visits", NULL, CUBE_METRIC_EXCLUSIVE);
    cube_metric *time = cube_def_met(cube, "Time", "time", "DOUBLE", "sec", "", "",
                                     "Wall-clock time", NULL, CUBE_METRIC_INCLUSIVE);
    define_system(cube);
    cube_cnode *cnodes[MOST_PATHS] = {NULL};
    for (int id = 0; id < path_count; id++) {
        const Path *path = &paths[id];
        cube_region *region = define_region(cube, path->region);
        cnodes[id] =
            cube_def_cnode(cube, region, path->parent == NO_PATH ? NULL : cnodes[path->parent]);
    }
    for (int id = 0; id < path_count; id++)
        cube_write_sev_row_of_uint64(cube, visits, cnodes[id], paths[id].visits);
    for (int id = 0; id < path_count; id++)
        cube_write_sev_row_of_doubles(cube, time, cnodes[id], paths[id].seconds);
    return cubew_close(cube);
}
