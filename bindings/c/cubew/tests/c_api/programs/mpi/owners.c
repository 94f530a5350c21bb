/* usage: owners DEFINED HELD, each with one digit for each rank: the number of its locations. */
#include "world.h"

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cube_t *cube = NULL;
    if (rank == 0) {
        cube = define_report("report", 1, (size_t)(argv[1][0] - '0'));
        define_metric(cube, "time", "DOUBLE", CUBE_METRIC_EXCLUSIVE);
        cube_node *node = cube_def_node(cube, "other", cube_def_mach(cube, "rest", ""));
        for (int other = 1; argv[1][other]; other++) {
            cube_process *process = cube_def_proc(cube, "process", other, node);
            for (int thread = 0; thread < argv[1][other] - '0'; thread++)
                cube_def_thrd(cube, "thread", thread, process);
        }
    }
    const uint32_t root = 0;
    const double values[9] = {0};
    cubew_mpi *writer =
        cubew_mpi_open(cube, (size_t)(argv[2][rank] - '0'), MPI_COMM_WORLD, MPI_INFO_NULL);
    cubew_mpi_write(writer, 0, "DOUBLE", 1, &root, values);
    int status = cubew_mpi_close(writer);
    MPI_Finalize();
    return status;
}
