#include <stdio.h>
#include <stdlib.h>

#include <cuber.h>

static void check(cuber_status status) {
    if (status != CUBER_OK) {
        fprintf(stderr, "%s\n", cuber_last_error());
        exit(1);
    }
}

/* Prints the inclusive time of each call path. */
int main(int argc, char **argv) {
    cuber_report *report;
    check(cuber_open(argc > 1 ? argv[1] : "profile.cubex", &report));

    cuber_choice time = {CUBER_METRIC, 0, CUBER_INCLUSIVE};
    cuber_choice each_path = {CUBER_CNODE, CUBER_EACH, CUBER_INCLUSIVE};
    cuber_choice whole_system = {CUBER_REPORT, 0, CUBER_INCLUSIVE};
    uint32_t count;
    check(cuber_find(report, CUBER_METRIC, "time", &time.id));
    check(cuber_count(report, CUBER_CNODE, &count));
    double *seconds = (double *)calloc(count, sizeof *seconds);
    check(cuber_values(report, time, each_path, whole_system, seconds, count));

    for (uint32_t id = 0; id < count; id++) {
        int64_t is_hidden;
        const char *path;
        check(cuber_number(report, CUBER_CNODE, id, CUBER_HIDDEN, &is_hidden));
        check(cuber_text(report, CUBER_CNODE, id, CUBER_PATH, &path));
        if (!is_hidden) {
            printf("%g %s\n", seconds[id], path);
        }
    }
    free(seconds);
    cuber_close(report);
    return 0;
}
