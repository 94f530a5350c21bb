/* A program with one planted fault, which a second argument mends. Run it on four ranks.
 * Work is sleep, so that few cores suffice.
 *
 * usage: faults FAULT [mended] */
#include <mpi.h>
#include <string.h>
#include <time.h>

enum { STEPS = 10, GUILTY = 2, VALUES = 20000, BLOCK_BYTES = 4096, BLOCKS = 1500 };

static int rank, ranks, is_mended;

#define PAUSE(ms) nanosleep(&(struct timespec){0, (long)((ms)*1e6)}, NULL)

static void solve(void) { PAUSE(20); }

static void imbalance(void) { PAUSE(is_mended ? 20 + 60.0 / ranks : rank == GUILTY ? 80 : 20); }

static void serial(void) {
    if (is_mended) {
        PAUSE(60.0 / ranks);
    } else if (rank == GUILTY) {
        PAUSE(60);
    }
}

static void sweep(void) { PAUSE(20); }

/* Each rank needs its neighbour's old value only, but gets it after that one's sweep. */
static void waiting(void) {
    double value = 0;
    if (rank > 0) {
        MPI_Recv(&value, 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (!is_mended) {
        sweep();
    }
    if (rank < ranks - 1) {
        MPI_Send(&value, 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD);
    }
    if (is_mended) {
        sweep();
    }
}

static void messages(void) {
    static double values[VALUES];
    int count = is_mended ? VALUES : 1;
    for (int at = 0; at < VALUES; at += count) {
        MPI_Sendrecv_replace(values + at, count, MPI_DOUBLE, rank ^ 1, 0, rank ^ 1, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void io(int step) {
    static char block[BLOCK_BYTES];
    if (rank != GUILTY || (is_mended && step > 0)) {
        return;
    }
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_SELF, "checkpoint", mode, MPI_INFO_NULL, &file);
    for (int at = 0; at < BLOCKS; at++) {
        MPI_File_write(file, block, BLOCK_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
        if (at % 50 == 0) {
            MPI_File_sync(file);
        }
    }
    MPI_File_close(&file);
}

static void hot_spot(void) { PAUSE(is_mended ? 40 : 80); }

static volatile int sum;

static void tiny(void) { sum++; }

/* A filter mends it. */
static void filter(void) {
    for (int at = 0; rank == GUILTY && at < 500000; at++) {
        tiny();
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const char *fault = argv[1];
    is_mended = argc > 2;
    for (int step = 0; step < STEPS; step++) {
        solve();
        if (!strcmp(fault, "imbalance")) {
            imbalance();
        } else if (!strcmp(fault, "serial")) {
            serial();
        } else if (!strcmp(fault, "waiting")) {
            waiting();
        } else if (!strcmp(fault, "messages")) {
            messages();
        } else if (!strcmp(fault, "io")) {
            io(step);
        } else if (!strcmp(fault, "hot_spot")) {
            hot_spot();
        } else if (!strcmp(fault, "filter")) {
            filter();
        } else {
            PAUSE(60);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
