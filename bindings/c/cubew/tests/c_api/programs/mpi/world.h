/* A report whose call tree has different orders by id, by depth and by breadth. */
#ifndef WORLD_H
#define WORLD_H

#include <assert.h>
#include <cubew_mpi.h>

static inline cube_t *define_report(const char *name, uint32_t cnodes, size_t locations) {
    cube_t *cube = cube_create(name, CUBE_MASTER, CUBE_FALSE);
    cube_region *region = cube_def_region(cube, "f", "f", "user", "loop", 1, 9, "", "", "a.c");
    for (uint32_t id = 0; id < cnodes; id++)
        cube_def_cnode_cs(cube, region, "a.c", (int)id,
                          id ? cube_get_cnode(cube, id % 5 ? id / 3 : 0) : NULL);
    cube_node *node = cube_def_node(cube, "host", cube_def_mach(cube, "cluster", ""));
    cube_process *process = cube_def_proc(cube, "process", 0, node);
    for (size_t thread = 0; thread < locations; thread++)
        cube_def_thrd(cube, "thread", (int)thread, process);
    return cube;
}

static inline cube_metric *define_metric(cube_t *cube, const char *name, const char *type,
                                         enum CubeMetricType kind) {
    return cube_def_met(cube, name, name, type, "", "", "", "", NULL, kind);
}

#endif
