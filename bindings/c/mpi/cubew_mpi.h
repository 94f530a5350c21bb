/* Writes one Cube report from many MPI ranks, each of which holds its own locations' values.
 *
 * Calls are collective and give the same result on all ranks: 0, or -1 if the report has
 * failed. Then no file is left, rank 0 has printed the cause, cubew_last_error() has it on every
 * rank, and further calls return -1 at once. */
#ifndef CUBEW_MPI_H
#define CUBEW_MPI_H

#include <mpi.h>

#include "cubew.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cubew_mpi cubew_mpi;

/* Shares the report `cube` of rank 0, whose metrics, call paths and locations are defined there.
 * All other ranks pass NULL.
 *
 * `locations` is the number of this rank's locations, and may be 0. Rank 0 has the locations that
 * were defined first, rank 1 the next, and so on. `hints` goes to MPI_File_open, except for
 * `cb_buffer_size`. The file is created with those of rank 0, so hints on striping take effect.
 *
 * The result is NULL only if MPI is not running, `comm` is no intracommunicator or memory has run
 * out. The report has then failed, and `cube` is still the caller's to free. */
cubew_mpi *cubew_mpi_open(cube_t *cube, size_t locations, MPI_Comm comm, MPI_Info hints);

/* Writes this rank's part of `count` rows of the metric with the id `metric`.
 *
 * `cnodes` holds the ids of the call paths, in any order. `values` holds, for one call path after
 * the other, a value for each of this rank's locations. `dtype` names their type as in
 * cube_def_met; they are not converted.
 *
 * `metric` and `dtype` are the same on all ranks. `count` and `cnodes` may differ. A rank writes
 * its part of a row at most once, and what no call writes is zero bytes. A metric may take many
 * calls, but another metric ends it for good. */
int cubew_mpi_write(cubew_mpi *writer, uint32_t metric, const char *dtype, size_t count,
                    const uint32_t *cnodes, const void *values);

/* Makes the report fail for a cause of the caller's. Unlike the others, this call is local: all
 * ranks learn of it in their next call. */
void cubew_mpi_abandon(cubew_mpi *writer, const char *cause);

/* Completes the report, and frees `writer` and the report's `cube`. Call it after a failure too.
 * Like cubew_close it returns 1 if the report is written but a call on rank 0 was refused.
 *
 * Before this call, cube_free, cubew_close and cube_write_finish only make the report fail. */
int cubew_mpi_close(cubew_mpi *writer);

#ifdef __cplusplus
}
#endif

#endif
