/* The entry points. Rank 0 asks libcube4w where rows belong, and every rank adds its columns. */
#include "checksum.h"
#include "file.h"

#include <inttypes.h>
#include <stdio.h>

/* Takes the place of the offset of a row whose part this rank has written. */
#define WRITTEN UINT64_MAX

/* The open metric. */
typedef struct {
    Call call;
    /* As in cubew_layout. NULL before the first metric. */
    uint64_t *offsets;
    size_t cnodes;
    size_t value_size;
    Checksum checksum;
} Metric;

struct cubew_mpi {
    Team team;
    SharedFile file;
    Metric metric;
    /* The locations of this rank, of the ranks before it and of all ranks. */
    uint64_t locations, locations_before, all_locations;
    /* As in cubew_layout, if each location's process has the rank of its writer. */
    uint64_t rank_sum;
};

static bool is_usable(MPI_Comm comm) {
    int has_begun, has_ended, is_inter;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    return has_begun && !has_ended && comm != MPI_COMM_NULL &&
           MPI_Comm_test_inter(comm, &is_inter) == MPI_SUCCESS && !is_inter;
}

static void take_report(Team *team, cube_t *cube) {
    if (team->rank == 0) {
        team->cube = cube;
        cubew_set_shared(cube, true);
        if (!cube)
            cubew_team_trouble(team, "the report is NULL");
    } else if (cube) {
        cubew_team_trouble(team, "only rank 0 may pass a report");
        /* Completed, it would take the place of rank 0's or of an earlier one. */
        cubew_abandon(cube, "a rank other than 0 has created it");
    }
}

static void count_locations(cubew_mpi *writer) {
    static const char action[] = "cannot count the locations";
    Team *team = &writer->team;
    const uint64_t *own = &writer->locations;
    if (*own > UINT32_MAX)
        cubew_team_trouble(team, "%" PRIu64 " locations are too many", *own);
    uint64_t through = 0;
    cubew_team_check(team, MPI_Scan(own, &through, 1, MPI_UINT64_T, MPI_SUM, team->comm), action);
    writer->locations_before = through - *own;
    writer->all_locations = cubew_team_reduce(team, *own, MPI_SUM);
    uint64_t places = *own * writer->locations_before + *own * (*own + 1) / 2;
    writer->rank_sum = cubew_team_reduce(team, places * (uint64_t)team->rank, MPI_SUM);
}

/* No error, since a tool may spread the locations of another run over its ranks in any way. */
static void warn_of_strangers(const cubew_mpi *writer, const struct cubew_layout *layout) {
    int ranks;
    MPI_Comm_size(writer->team.comm, &ranks);
    bool is_own_run = layout->last_rank > 0 && layout->last_rank < (uint64_t)ranks;
    if (is_own_run && layout->rank_sum != writer->rank_sum)
        fputs("cubew: some ranks write the locations of other processes; define them rank by rank, "
              "as many as each passes to cubew_mpi_open\n",
              stderr);
}

cubew_mpi *cubew_mpi_open(cube_t *cube, size_t locations, MPI_Comm comm, MPI_Info hints) {
    cubew_mpi state = {.locations = locations};
    Team *team = &state.team;
    if (!is_usable(comm) || MPI_Comm_dup(comm, &team->comm) != MPI_SUCCESS) {
        cubew_abandon(cube, "MPI is not running, or the communicator is no intracommunicator");
        return NULL;
    }
    MPI_Comm_rank(team->comm, &team->rank);
    cubew_mpi *writer = malloc(sizeof *writer);
    if (cubew_team_reduce(team, !writer, MPI_MAX) || !writer) {
        cubew_abandon(cube, "a rank is out of memory");
        MPI_Comm_free(&team->comm);
        free(writer);
        return NULL;
    }
    take_report(team, cube);
    cubew_file_init(&state.file, team, hints);
    cubew_file_create(&state.file, team);
    count_locations(&state);
    cubew_team_is_well(team);
    *writer = state;
    return writer;
}

/* On rank 0: makes room in the report, or notes why not. */
static const struct cubew_layout *reserve(cubew_mpi *writer, uint32_t id, const char *dtype) {
    Team *team = &writer->team;
    cube_metric *metric = cube_get_metric(team->cube, id);
    const struct cubew_layout *layout =
        metric ? cubew_reserve_rows(team->cube, metric, dtype) : NULL;
    if (!metric)
        cubew_team_trouble(team, "metric %" PRIu32 " is not defined", id);
    else if (!layout)
        cubew_team_trouble(team, "%s", cubew_last_error());
    else if (layout->locations != writer->all_locations)
        cubew_team_trouble(team, "%zu locations are defined, but the ranks hold %" PRIu64,
                           layout->locations, writer->all_locations);
    else if (!writer->metric.offsets)
        warn_of_strangers(writer, layout);
    return layout;
}

static Checksum empty_checksum(const Metric *metric, uint64_t locations) {
    uint64_t first = UINT64_MAX, last = 0;
    for (size_t cnode = 0; cnode < metric->cnodes; cnode++) {
        uint64_t offset = metric->offsets[cnode];
        first = offset && offset < first ? offset : first;
        last = offset > last ? offset : last;
    }
    uint64_t end = last + locations * metric->value_size;
    return last ? (Checksum){first, end, metric->value_size, 0} : (Checksum){0};
}

static bool end_metric(cubew_mpi *writer) {
    cubew_checksum_verify(writer->metric.checksum, &writer->team, writer->file.descriptor);
    return cubew_team_is_well(&writer->team);
}

static bool begin_metric(cubew_mpi *writer, Call call, const char *dtype) {
    Team *team = &writer->team;
    const struct cubew_layout *layout = team->cube ? reserve(writer, call.metric, dtype) : NULL;
    enum { CNODES, VALUE_SIZE, NAME_LENGTH, SIZES };
    uint64_t sizes[SIZES] = {0};
    if (layout) {
        sizes[CNODES] = layout->cnodes;
        sizes[VALUE_SIZE] = layout->value_size;
        sizes[NAME_LENGTH] = strlen(layout->file);
    }
    cubew_team_share(team, sizes, SIZES, MPI_UINT64_T);

    free(writer->metric.offsets);
    uint64_t *offsets = cubew_team_allocate(team, sizes[CNODES], sizeof *offsets);
    writer->metric = (Metric){call, offsets, sizes[CNODES], sizes[VALUE_SIZE], {0}};
    char *name = cubew_team_allocate(team, sizes[NAME_LENGTH] + 1, 1);
    bool is_well = cubew_team_is_well(team);
    if (is_well) {
        if (layout) {
            memcpy(offsets, layout->offsets, layout->cnodes * sizeof *offsets);
            strcpy(name, layout->file);
        }
        cubew_team_share(team, offsets, sizes[CNODES], MPI_UINT64_T);
        cubew_team_share(team, name, sizes[NAME_LENGTH], MPI_CHAR);
        writer->metric.checksum = empty_checksum(&writer->metric, writer->all_locations);
        if (writer->file.handle == MPI_FILE_NULL && sizes[NAME_LENGTH])
            is_well = cubew_file_open(&writer->file, team, name);
    }
    free(name);
    return is_well;
}

static int compare_offsets(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool write_rows(cubew_mpi *writer, size_t count, const uint32_t *cnodes,
                       const char *values) {
    Team *team = &writer->team;
    Metric *metric = &writer->metric;
    size_t size = writer->locations * metric->value_size;
    uint64_t column = writer->locations_before * metric->value_size;
    if (size > INT_MAX)
        cubew_team_trouble(team, "%zu bytes of a row are too many for one rank", size);

    Piece *pieces = cubew_team_allocate(team, count, sizeof *pieces);
    size_t found = 0;
    for (size_t i = 0; i < count && !team->troubled; i++) {
        uint32_t cnode = cnodes[i];
        if (cnode >= metric->cnodes) {
            cubew_team_trouble(team, "call path %" PRIu32 " is not defined", cnode);
        } else if (metric->offsets[cnode] == WRITTEN) {
            cubew_team_trouble(team, "call path %" PRIu32 " is written twice", cnode);
        } else if (metric->offsets[cnode]) {
            Piece piece = pieces[found++] =
                (Piece){metric->offsets[cnode] + column, values + i * size};
            cubew_checksum_add(&metric->checksum, piece.offset, piece.bytes, size);
            metric->offsets[cnode] = WRITTEN;
        }
    }
    if (found)
        qsort(pieces, found, sizeof *pieces, compare_offsets);
    bool is_well = cubew_file_write(&writer->file, team, pieces, found, size);
    free(pieces);
    return is_well;
}

static uint32_t hash(const char *text) {
    uint32_t sum = 0;
    for (; *text; text++)
        sum = sum * 131 + (unsigned char)*text;
    return sum;
}

int cubew_mpi_write(cubew_mpi *writer, uint32_t metric, const char *dtype, size_t count,
                    const uint32_t *cnodes, const void *values) {
    if (!writer)
        return -1;
    Team *team = &writer->team;
    dtype = dtype ? dtype : "";
    count = writer->locations ? count : 0;
    Call call = {CALL_WRITE, metric, hash(dtype)};
    bool is_open = writer->metric.offsets && writer->metric.call.metric == metric;
    if (is_open && writer->metric.call.type_hash != call.type_hash)
        cubew_team_trouble(team, "metric %" PRIu32 " began with another type than '%s'", metric,
                           dtype);
    if (count && (!cnodes || !values))
        cubew_team_trouble(team, "the call paths or the values are NULL");

    bool is_well = cubew_team_agrees(team, call) &&
                   (is_open || (end_metric(writer) && begin_metric(writer, call, dtype))) &&
                   write_rows(writer, count, cnodes, values);
    return is_well ? 0 : -1;
}

void cubew_mpi_abandon(cubew_mpi *writer, const char *cause) {
    if (writer)
        cubew_team_trouble(&writer->team, "%s", cause ? cause : "");
}

int cubew_mpi_close(cubew_mpi *writer) {
    if (!writer)
        return -1;
    Team *team = &writer->team;
    /* After a failure this returns at once, and the ranks meet again when they close the file. */
    if (cubew_team_agrees(team, (Call){CALL_CLOSE, 0, 0}))
        end_metric(writer);
    cubew_file_close(&writer->file, team);
    cubew_team_is_well(team);

    cubew_set_shared(team->cube, false);
    int status = cubew_close(team->cube);
    if (!team->failed) {
        cubew_team_share(team, &status, 1, MPI_INT);
        if (status < 0) {
            snprintf(team->message, MESSAGE_BYTES, "%s", cubew_last_error());
            cubew_team_share(team, team->message, MESSAGE_BYTES, MPI_CHAR);
            cubew_abandon(NULL, team->message);
        }
    }

    MPI_Comm_free(&team->comm);
    free(writer->metric.offsets);
    free(writer);
    return status;
}
