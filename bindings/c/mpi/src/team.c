#include "team.h"

#define COMMUNICATE "cannot reach the other ranks"

void cubew_team_trouble(Team *team, const char *format, ...) {
    if (team->troubled)
        return;
    team->troubled = true;
    int used = snprintf(team->message, MESSAGE_BYTES, "rank %d: ", team->rank);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(team->message + used, MESSAGE_BYTES - (size_t)used, format, arguments);
    va_end(arguments);
}

bool cubew_team_check(Team *team, int code, const char *action) {
    if (code == MPI_SUCCESS)
        return true;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, cause, &length);
    cubew_team_trouble(team, "%s: %s", action, cause);
    return false;
}

void *cubew_team_allocate(Team *team, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        cubew_team_trouble(team, "out of memory");
    return memory;
}

uint64_t cubew_team_reduce(Team *team, uint64_t number, MPI_Op operation) {
    int code = MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_UINT64_T, operation, team->comm);
    cubew_team_check(team, code, COMMUNICATE);
    return number;
}

void cubew_team_share(Team *team, void *items, size_t count, MPI_Datatype type) {
    cubew_team_check(team, MPI_Bcast(items, (int)count, type, 0, team->comm), COMMUNICATE);
}

/* Rank 0 words the message, since it knows the report's name and any earlier failure. */
static void fail(Team *team, int troubled_rank) {
    MPI_Bcast(team->message, MESSAGE_BYTES, MPI_CHAR, troubled_rank, team->comm);
    if (team->cube) {
        cubew_abandon(team->cube, team->message);
        snprintf(team->message, MESSAGE_BYTES, "%s", cubew_last_error());
    } else if (team->rank == 0) {
        fprintf(stderr, "cubew: %s\n", team->message);
    }
    MPI_Bcast(team->message, MESSAGE_BYTES, MPI_CHAR, 0, team->comm);
    team->troubled = team->failed = true;
}

/* Every check is this one reduction, so ranks in different functions still meet. */
static void compare(Team *team, Call call) {
    static const char *const differences[] = {
        "some ranks close the report while others write",
        "the ranks name different metrics",
        "the ranks name different value types",
    };
    enum { FIELDS = 3, NOBODY = INT_MAX };
    /* The least of each negated field is its greatest. */
    int64_t least[2 * FIELDS + 1] = {call.function, call.metric, call.type_hash};
    for (int field = 0; field < FIELDS; field++)
        least[FIELDS + field] = -least[field];
    int64_t *troubled_rank = &least[2 * FIELDS];
    *troubled_rank = team->troubled ? team->rank : NOBODY;

    int code = MPI_Allreduce(MPI_IN_PLACE, least, 2 * FIELDS + 1, MPI_INT64_T, MPI_MIN, team->comm);
    if (!cubew_team_check(team, code, COMMUNICATE)) {
        cubew_abandon(team->cube, team->message);
        team->failed = true;
        return;
    }
    for (int field = 0; field < FIELDS && *troubled_rank == NOBODY; field++) {
        if (least[field] != -least[FIELDS + field]) {
            snprintf(team->message, MESSAGE_BYTES, "%s", differences[field]);
            *troubled_rank = 0;
        }
    }
    if (*troubled_rank != NOBODY)
        fail(team, (int)*troubled_rank);
}

bool cubew_team_agrees(Team *team, Call call) {
    if (!team->failed)
        compare(team, call);
    if (team->failed)
        cubew_abandon(NULL, team->message);
    return !team->failed;
}

bool cubew_team_is_well(Team *team) { return cubew_team_agrees(team, (Call){CALL_STEP, 0, 0}); }
