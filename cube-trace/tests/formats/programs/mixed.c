// What a reader of OTF2 can get wrong: ranks that meet their regions in different orders, ranks in
// other communicators, receives that complete out of order, nested teams and suspended tasks.
#include <mpi.h>
#include <omp.h>
#include <scorep/SCOREP_User.h>

static int fibonacci(int n) {
    int first = 0, second = 0;
    if (n < 2)
        return n;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
#pragma omp task shared(second)
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

static void count(int *counter) {
#pragma omp critical
    ++*counter;
}

static void nested_teams(void) {
    int threads = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp parallel num_threads(2)
        count(&threads);
    }
}

static void solve(void) {
    nested_teams();
#pragma omp parallel num_threads(2)
#pragma omp single
    fibonacci(6);
}

static void ring(MPI_Comm comm) {
    int rank, size, out[3] = {0}, in[3][3];
    MPI_Request requests[3];
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int i = 0; i < 3; i++)
        MPI_Irecv(in[i], 3, MPI_INT, MPI_ANY_SOURCE, 7, comm, &requests[i]);
    for (int i = 0; i < 3; i++)
        MPI_Send(out, i + 1, MPI_INT, (rank + 1) % size, 7, comm);
    for (int i = 2; i >= 0; i--)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    MPI_Irecv(in[0], 1, MPI_INT, 0, 8, comm, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

static void step(int number) {
    SCOREP_USER_REGION_DEFINE(region)
    SCOREP_USER_REGION_BEGIN(region, "user step", SCOREP_USER_REGION_TYPE_COMMON)
    SCOREP_USER_PARAMETER_INT64("parity", number % 2)
    SCOREP_USER_REGION_END(region)
}

int main(int argc, char **argv) {
    int rank, provided, token = 0;
    MPI_Comm half, between;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    omp_set_max_active_levels(2);
    if (rank == 1)
        nested_teams();
    for (int i = 0; i < (rank == 0 ? 14000 : 2); i++)
        step(i);
    solve();
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    ring(MPI_COMM_WORLD);
    ring(half);
    ring(MPI_COMM_SELF);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 1 ? 2 : 1, 9, &between);
    if (rank == 1)
        MPI_Send(&token, 1, MPI_INT, 1, 3, between);
    if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, 0, 3, between, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
