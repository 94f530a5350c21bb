/* usage: write gather|parallel NAME CALL_PATHS LOCATIONS_PER_RANK
 * Writes one report, and prints the seconds from its first row to its end and rank 0's peak MiB.
 * `gather` collects each row on rank 0, as Score-P does. `parallel` uses libcubew_mpi. */
#include <cubew_mpi.h>
#include <sys/resource.h>

enum { METRICS = 4, BATCH_BYTES = 2 << 20 };

static int rank, ranks;
static uint32_t cnodes;
static size_t own;

static cube_t *define(const char *name) {
    cube_t *cube = cube_create(name, CUBE_MASTER, CUBE_FALSE);
    for (int metric = 0; metric < METRICS; metric++) {
        const char id[] = {'m', (char)('0' + metric), 0};
        cube_def_met(cube, id, id, "DOUBLE", "sec", "", "", "", NULL, CUBE_METRIC_EXCLUSIVE);
    }
    cube_region *region = cube_def_region(cube, "f", "f", "user", "function", 1, 9, "", "", "a.c");
    /* Ids are in the order of the rows, which suits the serial writer best. */
    for (uint32_t id = 0; id < cnodes; id++)
        cube_def_cnode_cs(cube, region, "a.c", (int)id, cube_get_cnode(cube, 0));
    cube_node *node = cube_def_node(cube, "node", cube_def_mach(cube, "cluster", ""));
    for (int process = 0; process < ranks; process++) {
        cube_process *group = cube_def_proc(cube, "Rank", process, node);
        for (size_t thread = 0; thread < own; thread++)
            cube_def_thrd(cube, "Thread", (int)thread, group);
    }
    return cube;
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        abort();
    return memory;
}

static void measure(double *values, uint32_t metric, uint32_t cnode) {
    for (int thread = 0; thread < (int)own; thread++)
        values[thread] = metric + 0.5 * cnode + 0.25 * rank + thread;
}

static int gather(cube_t *cube) {
    double *values = allocate(own * sizeof *values);
    double *row = cube ? allocate((size_t)ranks * own * sizeof *row) : NULL;
    for (uint32_t metric = 0; metric < METRICS; metric++) {
        for (uint32_t cnode = 0; cnode < cnodes; cnode++) {
            measure(values, metric, cnode);
            MPI_Gather(values, (int)own, MPI_DOUBLE, row, (int)own, MPI_DOUBLE, 0, MPI_COMM_WORLD);
            cube_write_sev_row_of_doubles(cube, cube_get_metric(cube, metric),
                                          cube_get_cnode(cube, cnode), row);
        }
    }
    free(values);
    free(row);
    return cube ? cubew_close(cube) : 0;
}

static int write_in_parallel(cube_t *cube) {
    size_t batch = (BATCH_BYTES - 1) / (own * sizeof(double)) + 1;
    double *values = allocate(batch * own * sizeof *values);
    uint32_t *ids = allocate(batch * sizeof *ids);
    cubew_mpi *writer = cubew_mpi_open(cube, own, MPI_COMM_WORLD, MPI_INFO_NULL);
    for (uint32_t metric = 0; metric < METRICS; metric++) {
        for (uint32_t cnode = 0; cnode < cnodes;) {
            size_t count = 0;
            for (; count < batch && cnode < cnodes; count++, cnode++) {
                ids[count] = cnode;
                measure(values + count * own, metric, cnode);
            }
            cubew_mpi_write(writer, metric, "DOUBLE", count, ids, values);
        }
    }
    free(values);
    free(ids);
    return cubew_mpi_close(writer);
}

int main(int argc, char **argv) {
    if (argc != 5 || atoi(argv[3]) < 1 || atoi(argv[4]) < 1) {
        fputs("usage: write gather|parallel NAME CALL_PATHS LOCATIONS_PER_RANK\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cnodes = (uint32_t)atoi(argv[3]);
    own = (size_t)atoi(argv[4]);
    cube_t *cube = rank == 0 ? define(argv[2]) : NULL;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    int status = strcmp(argv[1], "gather") == 0 ? gather(cube) : write_in_parallel(cube);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (rank == 0)
        printf("%.3f %.1f\n", MPI_Wtime() - start, (double)usage.ru_maxrss / 1024);
    MPI_Finalize();
    return status == 0 ? 0 : 1;
}
