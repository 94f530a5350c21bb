/* Preloaded, it makes call number FAULT_AT on the writer's temporary files fail, and says which. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static bool strikes(const char *call, const char *path) {
    static long calls;
    const char *at = getenv("FAULT_AT");
    if (!at || !strstr(path, "/.cubew-") || ++calls != atol(at))
        return false;
    dprintf(STDERR_FILENO, "fault in %s\n", call);
    errno = ENOSPC;
    return true;
}

static bool strikes_descriptor(const char *call, int file) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && strikes(call, path);
}

ssize_t write(int file, const void *bytes, size_t count) {
    return strikes_descriptor("write", file) ? -1 : REAL(write)(file, bytes, count);
}

ssize_t read(int file, void *bytes, size_t count) {
    return strikes_descriptor("read", file) ? -1 : REAL(read)(file, bytes, count);
}

off64_t lseek64(int file, off64_t offset, int whence) {
    return strikes_descriptor("seek", file) ? -1 : REAL(lseek64)(file, offset, whence);
}

int close(int file) {
    bool fails = strikes_descriptor("close", file);
    int status = REAL(close)(file);
    return fails ? -1 : status;
}

int rename(const char *from, const char *to) {
    return strikes("rename", from) ? -1 : REAL(rename)(from, to);
}
