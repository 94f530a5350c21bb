/* Finds out whether a metric's values have reached the file. Open MPI's collective write reports
 * success even if the system call has failed, and its collective read hangs on a failure. */
#ifndef CHECKSUM_H
#define CHECKSUM_H

#include "team.h"

#pragma GCC visibility push(hidden)

/* The sum ignores zeros and does not depend on how the bytes are divided among calls and ranks. */
typedef struct {
    /* The metric's rows in the file. */
    uint64_t start, end;
    size_t value_size;
    uint64_t sum;
} Checksum;

/* Local. Takes in whole values that belong at `offset`. */
void cubew_checksum_add(Checksum *checksum, uint64_t offset, const char *bytes, size_t size);

/* Collective. Each rank reads a share of the rows, and together they must give the same sum. */
void cubew_checksum_verify(Checksum checksum, Team *team, int descriptor);

#pragma GCC visibility pop

#endif
