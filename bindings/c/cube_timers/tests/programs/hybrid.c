// Ranks and threads of which the timers know only the regions. Rank 0 waits for the others.
#include "check.h"
#include <mpi.h>
#include <time.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CUBE_TIMERS_BEGIN("main");
#pragma omp parallel
    {
        CUBE_TIMERS_BEGIN("work");
        nanosleep(&(struct timespec){.tv_nsec = 10000000L * (rank + 1)}, NULL);
        CUBE_TIMERS_END("work");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    CUBE_TIMERS_END("main");
    return MPI_Finalize();
}
