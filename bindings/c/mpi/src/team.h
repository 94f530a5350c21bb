/* The ranks of one report, and how a failure on one of them becomes that of all. */
#ifndef TEAM_H
#define TEAM_H

#include "cubew_mpi.h"

#pragma GCC visibility push(hidden)

enum { MESSAGE_BYTES = 2048 };

typedef struct {
    MPI_Comm comm;
    int rank;
    /* NULL except on rank 0. */
    cube_t *cube;
    /* This rank has a failure, whose cause is in `message`, that the others may not know yet. */
    bool troubled;
    /* All ranks know of a failure, and have the same `message`. */
    bool failed;
    char message[MESSAGE_BYTES];
} Team;

/* What all ranks must have been called with. */
typedef struct {
    enum { CALL_STEP, CALL_WRITE, CALL_CLOSE } function;
    uint32_t metric;
    uint32_t type_hash;
} Call;

/* Local. Notes a failure of this rank's, unless it has one. */
void cubew_team_trouble(Team *team, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Local. Notes the failure if `code` is one of MPI's, and returns whether it is not. */
bool cubew_team_check(Team *team, int code, const char *action);

/* Local. Zeroed memory, or NULL with the failure noted. */
void *cubew_team_allocate(Team *team, size_t count, size_t size);

/* Collective. Whether no rank has a failure. If one has, the report is abandoned. */
bool cubew_team_is_well(Team *team);

/* The same, and it is also a failure if the ranks' calls differ. */
bool cubew_team_agrees(Team *team, Call call);

/* Collective. The `number` of all ranks, combined. It is below 2^63 for MPI_MIN and MPI_MAX. */
uint64_t cubew_team_reduce(Team *team, uint64_t number, MPI_Op operation);

/* Collective. Copies rank 0's `count` items to all. */
void cubew_team_share(Team *team, void *items, size_t count, MPI_Datatype type);

#pragma GCC visibility pop

#endif
