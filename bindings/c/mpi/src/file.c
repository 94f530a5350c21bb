#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* The most that one rank passes to one collective write, unless a single piece is larger. */
enum { ROUND_BYTES = 2 << 20, ROUND_PIECES = 8192 };

/* Open MPI and ROMIO hang if a write fails in any but the last pass through their buffer. So one
 * write spans no more of the file than half of that buffer, which is what Open MPI fills at once.
 */
enum { ROUND_SPAN = 128 << 20 };
static const char COLLECTIVE_BUFFER[] = "268435456";

/* OMPIO adds to a name in buffers of 256 bytes, and aborts if they overflow. */
enum { NAME_BYTES = 200 };

void cubew_file_init(SharedFile *file, Team *team, MPI_Info hints) {
    static const char action[] = "cannot copy the hints";
    *file = (SharedFile){MPI_FILE_NULL, MPI_INFO_NULL, -1, -1};
    int code =
        hints == MPI_INFO_NULL ? MPI_Info_create(&file->hints) : MPI_Info_dup(hints, &file->hints);
    if (cubew_team_check(team, code, action))
        cubew_team_check(team, MPI_Info_set(file->hints, "cb_buffer_size", COLLECTIVE_BUFFER),
                         action);
}

/* Gives a name for the absolute `path` that MPI can take, or false with the cause in errno.
 *
 * ROMIO takes all before a colon for the type of the file system. Such a name, or a long one, is
 * replaced by one that leads through `folder`, which must then stay open as long as the file. */
static bool name_for_mpi(const char *path, char name[NAME_BYTES], int *folder) {
    if (!strchr(path, ':') && strlen(path) < NAME_BYTES) {
        strcpy(name, path);
        return true;
    }
    const char *last_slash = strrchr(path, '/');
    char *folder_name = strndup(path, (size_t)(last_slash - path) + 1);
    *folder = folder_name ? open(folder_name, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    free(folder_name);
    if (*folder < 0)
        return false;
    snprintf(name, NAME_BYTES, "/proc/self/fd/%d%s", *folder, last_slash);
    return access("/proc/self/fd", X_OK) == 0;
}

/* MPI_File_open, with errors that return. */
static int open_with_mpi(MPI_Comm comm, const char *name, int mode, MPI_Info hints,
                         MPI_File *handle) {
    /* A new file has the error handler of MPI_FILE_NULL, which also serves the opening. */
    MPI_Errhandler callers;
    MPI_File_get_errhandler(MPI_FILE_NULL, &callers);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    int code = MPI_File_open(comm, name, mode, hints, handle);
    MPI_File_set_errhandler(MPI_FILE_NULL, callers);
    MPI_Errhandler_free(&callers);
    return code;
}

typedef struct {
    MPI_Info hints;
    Team *team;
} Creation;

/* Returns NULL, or why it has failed. */
static const char *create_with_mpi(const char *path, void *context) {
    static const char action[] = "cannot create the report";
    Creation *creation = context;
    Team *team = creation->team;
    char name[NAME_BYTES];
    int folder = -1;
    if (name_for_mpi(path, name, &folder)) {
        MPI_File handle;
        int mode = MPI_MODE_CREATE | MPI_MODE_RDWR;
        int code = open_with_mpi(MPI_COMM_SELF, name, mode, creation->hints, &handle);
        if (cubew_team_check(team, code, action))
            cubew_team_check(team, MPI_File_close(&handle), action);
    } else {
        cubew_team_trouble(team, "%s: %s", action, strerror(errno));
    }
    if (folder >= 0)
        close(folder);
    return team->troubled ? team->message : NULL;
}

void cubew_file_create(SharedFile *file, Team *team) {
    if (team->cube && !team->troubled)
        cubew_recreate_file(team->cube, create_with_mpi, &(Creation){file->hints, team});
}

bool cubew_file_open(SharedFile *file, Team *team, const char *path) {
    /* This comes first, since MPI_File_open may hang if only some ranks can see the file. */
    char name[NAME_BYTES];
    file->descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (file->descriptor < 0 || !name_for_mpi(path, name, &file->folder))
        cubew_team_trouble(team, "cannot open %s: %s", path, strerror(errno));
    if (!cubew_team_is_well(team))
        return false;

    int code = open_with_mpi(team->comm, name, MPI_MODE_RDWR, file->hints, &file->handle);
    cubew_team_check(team, code, "cannot open the report");
    if (cubew_team_is_well(team))
        return true;
    /* Closing is collective, so a file that only some ranks have opened stays open. */
    file->handle = MPI_FILE_NULL;
    return false;
}

void cubew_file_close(SharedFile *file, Team *team) {
    if (file->handle != MPI_FILE_NULL)
        cubew_team_check(team, MPI_File_close(&file->handle), "cannot close the report");
    if (file->descriptor >= 0 && close(file->descriptor) != 0)
        cubew_team_trouble(team, "cannot close the report: %s", strerror(errno));
    if (file->folder >= 0)
        close(file->folder);
    if (file->hints != MPI_INFO_NULL)
        MPI_Info_free(&file->hints);
}

/* MPI may have any rank write any piece, and a write past the limit would end that process. */
static void check_size_limit(Team *team, uint64_t end) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        end > limit.rlim_cur)
        cubew_team_trouble(team, "the file size limit (ulimit -f) is %llu bytes",
                           (unsigned long long)limit.rlim_cur);
}

/* The pieces of one collective write. */
typedef struct {
    const Piece *pieces;
    size_t count;
    size_t size;
    char *buffer;
    MPI_Aint *displacements;
} Round;

/* Makes the places of the pieces all that this rank sees of the file. */
static bool set_view(SharedFile *file, Team *team, const Round *round) {
    static const char action[] = "cannot place the rows";
    MPI_Datatype places = MPI_BYTE;
    uint64_t start = round->count ? round->pieces[0].offset : 0;
    for (size_t i = 0; i < round->count; i++)
        round->displacements[i] = (MPI_Aint)(round->pieces[i].offset - start);
    if (round->count) {
        int code = MPI_Type_create_hindexed_block((int)round->count, (int)round->size,
                                                  round->displacements, MPI_BYTE, &places);
        if (!cubew_team_check(team, code, action) ||
            !cubew_team_check(team, MPI_Type_commit(&places), action))
            places = MPI_BYTE;
    }
    int code =
        MPI_File_set_view(file->handle, (MPI_Offset)start, MPI_BYTE, places, "native", file->hints);
    if (places != MPI_BYTE)
        MPI_Type_free(&places);
    cubew_team_check(team, code, action);
    return cubew_team_is_well(team);
}

static bool write_round(SharedFile *file, Team *team, const Round *round) {
    for (size_t i = 0; i < round->count; i++)
        memcpy(round->buffer + i * round->size, round->pieces[i].bytes, round->size);
    int bytes = (int)(round->count * round->size);
    int code =
        MPI_File_write_at_all(file->handle, 0, round->buffer, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    cubew_team_check(team, code, "cannot write the rows");
    return cubew_team_is_well(team);
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Moves on to the next pieces before `end`. Returns false if no rank has any. */
static bool advance(Round *round, Team *team, const Piece *end, size_t most) {
    const Piece *next = round->pieces += round->count;
    uint64_t start = cubew_team_reduce(team, next < end ? next->offset : INT64_MAX, MPI_MIN);
    most = smaller(most, (size_t)(end - next));
    for (round->count = 0; round->count < most; round->count++, next++) {
        if (next->offset != start && next->offset + round->size > start + ROUND_SPAN)
            break;
    }
    return start != INT64_MAX;
}

bool cubew_file_write(SharedFile *file, Team *team, const Piece *pieces, size_t count,
                      size_t size) {
    uint64_t end = count ? pieces[count - 1].offset + size : 0;
    check_size_limit(team, cubew_team_reduce(team, end, MPI_MAX));
    /* The same on all ranks, so that equal lists give whole rows in each round. */
    size_t widest = cubew_team_reduce(team, size, MPI_MAX);
    size_t most = widest < ROUND_BYTES / ROUND_PIECES ? ROUND_PIECES
                  : widest < ROUND_BYTES              ? ROUND_BYTES / widest
                                                      : 1;
    Round round = {.pieces = pieces, .size = size};
    round.buffer = cubew_team_allocate(team, smaller(count, most), size);
    round.displacements = cubew_team_allocate(team, smaller(count, most), sizeof(MPI_Aint));

    bool is_well = cubew_team_is_well(team);
    while (is_well && advance(&round, team, pieces + count, most))
        is_well = set_view(file, team, &round) && write_round(file, team, &round);
    free(round.buffer);
    free(round.displacements);
    return is_well;
}
