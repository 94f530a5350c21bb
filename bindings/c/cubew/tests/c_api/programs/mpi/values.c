/* usage: values serial|parallel NAME CALL_PATHS LOCATIONS_OF_RANK_0 LOCATIONS_OF_RANK_1 ...
 * Writes the same report of every value type with libcube4w alone, or from all ranks. */
#include "world.h"

typedef enum { DENSE, SPARSE, EMPTY, GAPS, ON_ROOT } Shape;

static const struct {
    const char *name, *type;
    size_t size;
    enum CubeMetricType kind;
    Shape shape;
} METRICS[] = {
    {"time", "DOUBLE", 8, CUBE_METRIC_INCLUSIVE, DENSE},
    {"visits", "UINT64", 8, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"gaps", "DOUBLE", 8, CUBE_METRIC_EXCLUSIVE, GAPS},
    {"on_root", "DOUBLE", 8, CUBE_METRIC_EXCLUSIVE, ON_ROOT},
    {"min", "MINDOUBLE", 8, CUBE_METRIC_EXCLUSIVE, GAPS},
    {"max", "MAXDOUBLE", 8, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"u8", "UINT8", 1, CUBE_METRIC_EXCLUSIVE, GAPS},
    {"i8", "INT8", 1, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"u16", "UINT16", 2, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"i16", "INT16", 2, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"u32", "UINT32", 4, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"i32", "INT32", 4, CUBE_METRIC_SIMPLE, DENSE},
    {"i64", "INTEGER", 8, CUBE_METRIC_INCLUSIVE, SPARSE},
    {"tau", "TAU_ATOMIC", 36, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"rate", "RATE", 16, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"complex", "COMPLEX", 16, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"histogram", "HISTOGRAM(2)", 32, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"three", "NDOUBLES(3)", 24, CUBE_METRIC_EXCLUSIVE, DENSE},
    {"scale", "SCALE_FUNC", 216, CUBE_METRIC_EXCLUSIVE, SPARSE},
    {"derived", "DOUBLE", 8, CUBE_METRIC_POSTDERIVED, DENSE},
    {"empty", "DOUBLE", 8, CUBE_METRIC_EXCLUSIVE, EMPTY},
};
enum { METRIC_COUNT = sizeof METRICS / sizeof *METRICS };

static uint32_t cnodes;
static size_t all_locations;

/* In a metric with gaps, half of the rows are zeros, and odd ranks leave those out. */
static bool is_gap(uint32_t metric, uint32_t cnode) {
    return METRICS[metric].shape == GAPS && cnode % 2;
}

/* Location `l` of call path `c` has the number 1000 c + l + 1, cut to the size of a narrow type. */
static void fill(char *out, uint32_t metric, uint32_t cnode, size_t first, size_t count) {
    size_t size = METRICS[metric].size;
    memset(out, 0, count * size);
    for (size_t i = 0; i < count && !is_gap(metric, cnode); i++, out += size) {
        uint64_t integer = 1000 * cnode + first + i + 1;
        if (strstr(METRICS[metric].type, "INT") || size % 8)
            memcpy(out, &integer, size % 8 ? (size < 4 ? size : 4) : 8);
        for (size_t at = size % 8; at < size && !strstr(METRICS[metric].type, "INT"); at += 8)
            memcpy(out + at, &(double){(double)integer}, 8);
    }
}

static cube_t *define(const char *name) {
    cube_t *cube = define_report(name, cnodes, all_locations);
    char *known = malloc(cnodes / 8 + 1);
    for (uint32_t id = 0; id < METRIC_COUNT; id++) {
        cube_metric *metric =
            define_metric(cube, METRICS[id].name, METRICS[id].type, METRICS[id].kind);
        cube_metric_set_expression(metric, (char[]){"metric::time()"});
        memset(known, METRICS[id].shape == SPARSE ? 0xb2 : 0, cnodes / 8 + 1);
        if (METRICS[id].shape == SPARSE || METRICS[id].shape == EMPTY)
            cube_set_known_cnodes_for_metric(cube, metric, known);
    }
    free(known);
    cube_write_misc_data(cube, "first.txt", "1", 1);
    return cube;
}

static void write_serially(cube_t *cube, uint32_t metric) {
    char *row = malloc(all_locations * METRICS[metric].size);
    for (uint32_t cnode = 0; cnode < cnodes; cnode++) {
        fill(row, metric, cnode, 0, all_locations);
        cube_write_sev_row(cube, cube_get_metric(cube, metric), cube_get_cnode(cube, cnode), row);
    }
    free(row);
}

/* Two calls, with orders and lengths that differ between the ranks. */
static void write_part(cubew_mpi *writer, uint32_t metric, int rank, size_t first, size_t own) {
    const char *type = METRICS[metric].type;
    size_t size = own * METRICS[metric].size, count = 0, cut = (size_t)(rank + 2) % 3;
    uint32_t *ids = calloc(cnodes, sizeof *ids);
    char *values = malloc(cnodes * size + 1);
    for (uint32_t step = 0; step < cnodes; step++) {
        uint32_t cnode = rank % 2 ? step : cnodes - 1 - step;
        if (rank % 2 && is_gap(metric, cnode))
            continue;
        ids[count] = cnode;
        fill(values + count++ * size, metric, cnode, first, own);
    }
    assert(cubew_mpi_write(writer, metric, type, cut, ids, own ? values : NULL) == 0);
    assert(cubew_mpi_write(writer, metric, type, count - cut, ids + cut, values + cut * size) == 0);
    free(ids);
    free(values);
}

int main(int argc, char **argv) {
    bool is_parallel = strcmp(argv[1], "parallel") == 0;
    int rank = 0;
    if (is_parallel) {
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    }
    cnodes = (uint32_t)atoi(argv[3]);
    size_t first = 0, own = (size_t)atoi(argv[4 + rank]);
    for (int i = 4; i < argc; i++) {
        first = i == 4 + rank ? all_locations : first;
        all_locations += (size_t)atoi(argv[i]);
    }

    cube_t *cube = rank == 0 ? define(argv[2]) : NULL;
    cubew_mpi *writer =
        is_parallel ? cubew_mpi_open(cube, own, MPI_COMM_WORLD, MPI_INFO_NULL) : NULL;
    for (uint32_t metric = METRIC_COUNT; metric-- > 0;) {
        if (is_parallel && METRICS[metric].shape != ON_ROOT)
            write_part(writer, metric, rank, first, own);
        else if (cube)
            write_serially(cube, metric);
    }
    cube_write_misc_data(cube, "last.txt", "2", 1);
    assert((is_parallel ? cubew_mpi_close(writer) : cubew_close(cube)) == 0);
    return is_parallel ? MPI_Finalize() : 0;
}
