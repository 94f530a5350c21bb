// Each rank has another call tree, and rank 2 a second thread.
#include "check.h"
#include <mpi.h>
#include <pthread.h>

static void *help(void *unused) {
    spend("help", 100);
    return unused;
}

int main(int argc, char **argv) {
    int rank, size;
    pthread_t helper;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    OK(cube_timers_set_coordinates(1, &size, &rank));
    CUBE_TIMERS_BEGIN("main");
    spend(rank % 2 ? "receive" : "send", 10);
    spend("solve", rank + 1);
    MPI_Barrier(MPI_COMM_WORLD);
    CUBE_TIMERS_END("main");
    if (rank == 2)
        CHECK(!pthread_create(&helper, NULL, help, NULL) && !pthread_join(helper, NULL));
    return MPI_Finalize();
}
