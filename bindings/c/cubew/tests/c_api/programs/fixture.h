/* A report of two locations and the call paths main 0, solve 1, output 2 and solve/kernel 3. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <assert.h>
#include <cubew_cube.h>

#define SAME(text, expected) assert(strcmp(text, expected) == 0)

typedef struct {
    cube_t *cube;
    cube_cnode *cnodes[4];
    cube_node *node;
    cube_process *process;
    cube_thread *threads[2];
} Fixture;

static inline Fixture without_system(const char *name, enum CubeFlavours_t flavour) {
    static const char *const names[] = {"main", "solve", "output", "kernel"};
    Fixture f = {cube_create(name, flavour, CUBE_TRUE), {NULL}, NULL, NULL, {NULL}};
    for (int i = 0; i < 4; i++) {
        cube_region *region =
            cube_def_region(f.cube, names[i], "_Z", "user", "loop", i, 9, "url", "text", "a.c");
        f.cnodes[i] = cube_def_cnode(f.cube, region, i == 0 ? NULL : f.cnodes[i / 3]);
    }
    return f;
}

static inline Fixture fixture(const char *name, enum CubeFlavours_t flavour) {
    Fixture f = without_system(name, flavour);
    f.node = cube_def_node(f.cube, "host", cube_def_mach(f.cube, "cluster", "big"));
    f.process = cube_def_proc(f.cube, "rank", 7, f.node);
    for (int i = 0; i < 2; i++)
        f.threads[i] = cube_def_thrd(f.cube, "thread", i, f.process);
    return f;
}

static inline cube_metric *exclusive(cube_t *cube, const char *name, const char *type) {
    return cube_def_met(cube, name, name, type, "", "", "", "", NULL, CUBE_METRIC_EXCLUSIVE);
}

#endif
