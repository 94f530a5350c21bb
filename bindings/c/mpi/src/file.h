/* The unfinished report as an MPI file, into which each rank puts pieces of rows. */
#ifndef FILE_H
#define FILE_H

#include "team.h"

#pragma GCC visibility push(hidden)

/* One rank's part of one row. */
typedef struct {
    uint64_t offset;
    const char *bytes;
} Piece;

typedef struct {
    MPI_File handle;
    MPI_Info hints;
    /* The same file, to read it back. Open if it is not negative. */
    int descriptor;
    /* Its folder, if MPI knows the file by a name that leads through this descriptor. */
    int folder;
} SharedFile;

/* Local. Keeps a copy of the caller's hints. */
void cubew_file_init(SharedFile *file, Team *team, MPI_Info hints);

/* Local. On rank 0, has MPI create the report's file, since only that call takes hints on striping.
 */
void cubew_file_create(SharedFile *file, Team *team);

/* These are collective, and those with a result return whether all ranks are well. */

bool cubew_file_open(SharedFile *file, Team *team, const char *path);

/* Writes `count` pieces of `size` bytes, whose offsets ascend. */
bool cubew_file_write(SharedFile *file, Team *team, const Piece *pieces, size_t count, size_t size);

void cubew_file_close(SharedFile *file, Team *team);

#pragma GCC visibility pop

#endif
