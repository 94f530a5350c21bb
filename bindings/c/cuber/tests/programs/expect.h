/* Checks on one open report. Each that fails prints its line. */
#include <stdio.h>
#include <string.h>

#include <cuber.h>

#define EXPECT(condition) ((condition) || printf("line %d: %s\n", __LINE__, cuber_last_error()))
#define INCL(kind, id) ((cuber_choice){CUBER_##kind, id, CUBER_INCLUSIVE})
#define EXCL(kind, id) ((cuber_choice){CUBER_##kind, id, CUBER_EXCLUSIVE})
#define ALL INCL(REPORT, 0)

static cuber_report *report;

static int has_text(cuber_kind kind, uint32_t id, cuber_field field, const char *expected) {
    const char *text;
    return cuber_text(report, kind, id, field, &text) == CUBER_OK && !strcmp(text, expected);
}

static int has_number(cuber_kind kind, uint32_t id, cuber_field field, int64_t expected) {
    int64_t number;
    return cuber_number(report, kind, id, field, &number) == CUBER_OK && number == expected;
}

static int gives(cuber_choice metric, cuber_choice calls, cuber_choice places,
                 const char *expected) {
    double values[6] = {-1, -1, -1, -1, -1, -1};
    char text[200] = "";
    cuber_status status = cuber_values(report, metric, calls, places, values, 5);
    for (int at = 0; values[at] != -1; at++) {
        sprintf(text + strlen(text), at ? " %g" : "%g", values[at]);
    }
    return status == CUBER_OK && !strcmp(text, expected);
}

static int refuses(cuber_status status, const char *cause) {
    return status == CUBER_INVALID && strstr(cuber_last_error(), cause);
}
