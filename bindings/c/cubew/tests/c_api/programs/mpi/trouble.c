/* usage: trouble CASE RANK
 * That rank, or each one for -1, has the trouble. Every rank prints its result and last error. */
#define _GNU_SOURCE
#include "world.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *trouble = "";
static bool disk_is_broken;

static bool has(const char *name) { return strcmp(trouble, name) == 0; }

/* A mock of a failing disk under MPI-IO: these take the place of the C library's functions. */
static bool fails(int descriptor) {
    if (!disk_is_broken || descriptor <= STDERR_FILENO || lseek(descriptor, 0, SEEK_CUR) < 0)
        return false;
    errno = EIO;
    return true;
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t offset) {
    return fails(descriptor) ? -1 : syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

ssize_t pwritev(int descriptor, const struct iovec *parts, int count, off_t offset) {
    return fails(descriptor) ? -1 : syscall(SYS_pwritev, descriptor, parts, count, offset, 0);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
    return fails(descriptor) ? -1 : syscall(SYS_writev, descriptor, parts, count);
}

int fallocate(int descriptor, int mode, off_t offset, off_t length) {
    errno = ENOSPC;
    return has("disk-full") ? -1 : (int)syscall(SYS_fallocate, descriptor, mode, offset, length);
}

static void expect_fatal_handlers(void) {
    MPI_Errhandler of_files, of_world;
    MPI_File_get_errhandler(MPI_FILE_NULL, &of_files);
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &of_world);
    assert(of_files == MPI_ERRORS_ARE_FATAL && of_world == MPI_ERRORS_ARE_FATAL);
}

int main(int argc, char **argv) {
    enum { CNODES = 1000, OWN = 512 };
    static uint32_t ids[CNODES];
    static double values[CNODES * OWN];
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    if (atoi(argv[2]) == rank || atoi(argv[2]) < 0)
        trouble = argv[1];
    for (uint32_t i = 0; i < CNODES * OWN; i++) {
        ids[i / OWN] = i / OWN;
        values[i] = 1.0 + i;
    }

    cube_t *cube = NULL;
    if ((rank == 0) != has("wrong-owner")) {
        cube = define_report(has("no-folder") ? "none/report" : "out/report", CNODES,
                             (size_t)ranks * OWN);
        define_metric(cube, "time", "DOUBLE", CUBE_METRIC_EXCLUSIVE);
        define_metric(cube, "wait", "DOUBLE", CUBE_METRIC_EXCLUSIVE);
    }
    MPI_Comm comm = has("no-communicator") ? MPI_COMM_NULL : MPI_COMM_WORLD;
    cubew_mpi *writer = cubew_mpi_open(cube, OWN - has("locations"), comm, MPI_INFO_NULL);
    if (has("file-gone"))
        assert(system("rm out/.cubew-*") == 0);
    if (has("free-at-once"))
        cube_free(cube);
    cubew_mpi_write(writer, 0, "DOUBLE", 10, ids, values);

    if (has("size-limit"))
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
    if (has("abandon"))
        cubew_mpi_abandon(writer, "the counters overflowed");
    ids[7] = has("call-path") ? CNODES : has("twice") ? 8 : 7;
    disk_is_broken = has("disk-broken");
    uint32_t metric = has("no-metric") ? 9 : has("metric") || has("new-type") ? 0 : 1;
    const char *type = has("type") || has("new-type") ? "UINT64" : "DOUBLE";
    int written = -1;
    if (!has("early-close"))
        written = cubew_mpi_write(writer, metric, type, CNODES, ids, has("null") ? NULL : values);
    disk_is_broken = false;
    if (has("cut-off"))
        assert(system("truncate -s 4096 out/.cubew-*") == 0);
    if (has("return"))
        written = cubew_mpi_write(writer, 0, "DOUBLE", 1, ids, values);
    if (has("no-rename"))
        assert(system("rm out/.cubew-*") == 0);
    if (has("free"))
        cube_free(cube);
    if (has("finish"))
        cube_write_finish(cube);
    if (has("refused"))
        define_metric(cube, "odd", "QUAD", CUBE_METRIC_EXCLUSIVE);

    int closed = cubew_mpi_close(writer);
    printf("%d %d %s\n", written, closed, cubew_last_error());
    if (!writer || rank != 0)
        cube_free(cube);
    expect_fatal_handlers();
    return MPI_Finalize();
}
