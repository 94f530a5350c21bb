/* Each rank sends five messages of 800 bytes to the next. */
#include <mpi.h>

int main(int argc, char **argv) {
    double message[100] = {0};
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int step = 0; step < 5; step++) {
        if (rank == 0) {
            MPI_Send(message, 100, MPI_DOUBLE, 1, step, MPI_COMM_WORLD);
        }
        MPI_Status status;
        MPI_Recv(message, 100, MPI_DOUBLE, (rank + ranks - 1) % ranks, step, MPI_COMM_WORLD,
                 &status);
        if (rank != 0) {
            MPI_Send(message, 100, MPI_DOUBLE, (rank + 1) % ranks, step, MPI_COMM_WORLD);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
