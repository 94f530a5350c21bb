/* usage: stream step|driver SCRIPT, whose letters stand for node, group, location and up. */
#define _POSIX_C_SOURCE 200809L
#include "fixture.h"

static cube_system_tree_writer_state step(cube_system_tree_node_plain *node,
                                          cube_location_group_plain *group,
                                          cube_location_plain *location, void *user) {
    const char **script = user;
    switch (*(*script)++) {
    case 'n':
        cube_system_tree_node_plain_init(node, "host", "", "node");
        return CUBE_SYSTEM_TREE_WRITER_STN;
    case 'g':
        cube_location_group_plain_init(group, "rank", 4, CUBE_LOCATION_GROUP_TYPE_PROCESS);
        return CUBE_SYSTEM_TREE_WRITER_LG;
    case 'l':
        cube_location_plain_init(location, "thread", 0, CUBE_LOCATION_TYPE_CPU_THREAD);
        cube_location_plain_def_attr(location, strdup("rest"), strdup(*script));
        return CUBE_SYSTEM_TREE_WRITER_LOC;
    case 'u':
        return CUBE_SYSTEM_TREE_WRITER_UP;
    default:
        return CUBE_SYSTEM_TREE_WRITER_END;
    }
}

static void driver(cube_system_tree_writer *w, void *user) {
    cube_system_tree_writer_state event;
    do {
        event = step(w->stn_plain, w->lg_plain, w->loc_plain, user);
        cube_system_tree_writer_driver_step(w, event, w->stn_plain, w->lg_plain, w->loc_plain);
    } while (event != CUBE_SYSTEM_TREE_WRITER_END);
}

static void finish(void *user) { *(const char **)user = NULL; }

int main(int argc, char **argv) {
    assert(argc == 3);
    const bool drives = strcmp(argv[1], "driver") == 0;
    const char *script = argv[2];
    Fixture f = without_system("report", CUBE_MASTER);
    cube_system_tree_writer_initialize(f.cube, NULL, drives ? NULL : step, drives ? driver : NULL,
                                       finish, &script);
    cube_set_system_tree_size(f.cube, 3, 2, 1);
    cube_get_system_tree_information(f.cube)->number_locations = 2;
    cube_metric_write_row_of_doubles(exclusive(f.cube, "time", "DOUBLE"), f.cnodes[3],
                                     (double[]){1, 2});
    const int status = cubew_close(f.cube);
    assert(!script);
    return -status;
}
