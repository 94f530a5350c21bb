/* usage: far CALL_PATHS
 * Each rank has 500 locations, and writes the first and last rows of a large metric in one call. */
#include "world.h"

int main(int argc, char **argv) {
    enum { OWN = 500 };
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    uint32_t cnodes = (uint32_t)atoi(argv[1]);
    cube_t *cube = rank == 0 ? define_report("report", cnodes, (size_t)ranks * OWN) : NULL;
    define_metric(cube, "time", "DOUBLE", CUBE_METRIC_SIMPLE);

    double values[2 * OWN];
    for (int i = 0; i < 2 * OWN; i++)
        values[i] = 1 + rank + (i < OWN ? 0 : 10);
    cubew_mpi *writer = cubew_mpi_open(cube, OWN, MPI_COMM_WORLD, MPI_INFO_NULL);
    cubew_mpi_write(writer, 0, "DOUBLE", 2, (uint32_t[]){cnodes - 1, 0}, values);
    int status = cubew_mpi_close(writer);
    MPI_Finalize();
    return status;
}
