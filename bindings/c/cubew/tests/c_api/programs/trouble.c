/* usage: trouble CASE NAME. Prints the last error, and exits with the status of cubew_close. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fixture.h"

#define CASE(name) if (strcmp(argv[1], name) == 0)

static bool disk_is_full;

/* Stands in for libc's function, since a test cannot mount a small disk. */
ssize_t write(int file, const void *bytes, size_t count) {
    errno = ENOSPC;
    return disk_is_full && file > STDERR_FILENO ? -1 : syscall(SYS_write, file, bytes, count);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    CASE("full") { disk_is_full = true; }
    CASE("limit") { setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, 1024}); }
    CASE("unprivileged") {
        if (geteuid() == 0 && seteuid(65534) != 0)
            return 2;
    }
    Fixture f = fixture(argv[2], strcmp(argv[1], "slave") ? CUBE_MASTER : CUBE_SLAVE);
    cube_metric *time = exclusive(f.cube, "time", "DOUBLE");
    cube_metric *count = exclusive(f.cube, "count", "UINT8");
    const double row[] = {1, 2};
    CASE("twin") { exclusive(f.cube, "time", "DOUBLE"); }
    CASE("renamed") { cube_metric_set_uniq_name(count, strdup("time")); }
    CASE("column") {
        cube_def_thrd(f.cube, "lost", 2, NULL);
        cube_def_thrd(f.cube, "shifted", 3, f.process);
    }
    cube_write_sev_row_of_doubles(f.cube, time, f.cnodes[3], row);
    for (uint32_t i = 0; i < 100; i++) {
        cube_write_sev_row_of_doubles(f.cube, count, f.cnodes[3], row);
        CASE("late") { cube_def_cnode(f.cube, f.cnodes[0]->callee, NULL); }
        CASE("index") { cube_cnode_get_child(f.cnodes[0], 2 + i); }
        CASE("type") { exclusive(f.cube, "odd", "QUAD"); }
        CASE("ghost") { cube_metric_set_viz_type(time, CUBE_METRIC_GHOST); }
        CASE("member") { cube_write_misc_data(f.cube, "anchor.xml", "x", 1); }
        CASE("return") { cube_metric_write_row(time, f.cnodes[0], row); }
        CASE("range") { cube_metric_write_row_of_doubles(count, f.cnodes[0], (double[]){1, 256}); }
        CASE("nan") { cube_metric_write_row_of_doubles(count, f.cnodes[0], (double[]){1, NAN}); }
        CASE("rate") {
            cube_metric_write_row_of_cube_type_rate(count, f.cnodes[0],
                                                    (cube_type_rate[]){{1, 2}, {3, 4}});
        }
    }
    SAME(cube_region_get_name(cube_cnode_get_callee(f.cnodes[3])), "kernel");
    CASE("finished") {
        cube_write_finish(f.cube);
        cube_def_attr(f.cube, "too", "late");
    }
    const int status = cubew_close(f.cube);
    puts(cubew_last_error());
    return status;
}
