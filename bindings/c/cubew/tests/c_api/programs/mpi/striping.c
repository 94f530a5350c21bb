/* usage: striping [refuse]
 * Prints the hint that the finished report's file was created with, or each rank's error. */
#define _GNU_SOURCE
#include "world.h"

#include <sys/stat.h>
#include <unistd.h>

static bool refuses;
static ino_t striped_file;
static char stripes[16];

/* A mock of a parallel file system, which takes the hint only from the call that creates a file. */
int MPI_File_open(MPI_Comm comm, const char *name, int mode, MPI_Info hints, MPI_File *file) {
    bool creates = (mode & MPI_MODE_CREATE) && access(name, F_OK) != 0;
    if (creates && refuses)
        return MPI_ERR_QUOTA;
    int code = PMPI_File_open(comm, name, mode, hints, file);
    struct stat status;
    if (creates && stat(name, &status) == 0) {
        int has_hint;
        MPI_Info_get(hints, "striping_factor", sizeof stripes - 1, stripes, &has_hint);
        striped_file = has_hint ? status.st_ino : 0;
    }
    return code;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    refuses = argc > 1;
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "striping_factor", "8");

    cube_t *cube = NULL;
    if (rank == 0) {
        /* More than the writer buffers, so that a part of it is in the file already. */
        static const char early[1000000] = {1};
        cube = define_report("out/report", 1, 2);
        define_metric(cube, "time", "DOUBLE", CUBE_METRIC_EXCLUSIVE);
        cube_write_misc_data(cube, "early", early, sizeof early);
    }
    cubew_mpi *writer = cubew_mpi_open(cube, 1, MPI_COMM_WORLD, hints);
    cubew_mpi_write(writer, 0, "DOUBLE", 1, (uint32_t[]){0}, (double[]){1.0});

    struct stat report;
    if (cubew_mpi_close(writer) != 0)
        puts(cubew_last_error());
    else if (rank == 0 && stat("out/report.cubex", &report) == 0 && report.st_ino == striped_file)
        printf("striping_factor=%s\n", stripes);
    MPI_Info_free(&hints);
    return MPI_Finalize();
}
