/* Preloaded: prints each fsync and rename, and raises the signal RAISE in place of an fsync. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int fsync(int file) {
    (void)file;
    fputs("fsync\n", stderr);
    const char *signal = getenv("RAISE");
    return signal ? raise(atoi(signal)) : 0;
}

int rename(const char *from, const char *to) {
    int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "rename");
    fputs("rename\n", stderr);
    return real(from, to);
}
