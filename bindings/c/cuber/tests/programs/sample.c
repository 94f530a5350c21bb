/* Checks every function on the report that c_api.rs describes. Prints the lines that fail. */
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

static void definitions(void) {
    const char *key, *text;
    EXPECT(has_text(CUBER_METRIC, 2, CUBER_TYPE, "UINT64"));
    EXPECT(has_text(CUBER_METRIC, 0, CUBER_UNIT, "sec"));
    EXPECT(has_text(CUBER_LOCATION, 1, CUBER_NAME, "Worker"));
    EXPECT(has_text(CUBER_NODE, 0, CUBER_TYPE, "machine"));
    EXPECT(has_text(CUBER_REPORT, 0, CUBER_WARNINGS, ""));
    EXPECT(has_number(CUBER_METRIC, 1, CUBER_PARENT, 0));
    EXPECT(has_number(CUBER_CNODE, 4, CUBER_PARENT, -1));
    EXPECT(has_number(CUBER_CNODE, 3, CUBER_CALLEE, 2));
    EXPECT(has_number(CUBER_LOCATION, 2, CUBER_PARENT, 1));
    EXPECT(has_number(CUBER_GROUP, 1, CUBER_RANK, 1));
    EXPECT(has_number(CUBER_CNODE, 1, CUBER_PARAMETERS, 1));
    EXPECT(!cuber_parameter(report, 1, 0, &key, &text) && !strcmp(key, "size") &&
           !strcmp(text, "4.5"));
    EXPECT(!cuber_attribute(report, CUBER_REPORT, 0, "site", &text) && !strcmp(text, "home"));
    EXPECT(!cuber_attribute(report, CUBER_CNODE, 0, "site", &text) && !text);
}

static void aggregates(void) {
    EXPECT(gives(INCL(METRIC, 0), ALL, ALL, "3441"));
    EXPECT(gives(INCL(METRIC, 4), ALL, ALL, "6882"));
    EXPECT(gives(EXCL(METRIC, 0), EXCL(CNODE, 0), INCL(GROUP, 0), "8.25"));
    EXPECT(gives(INCL(METRIC, 0), INCL(CNODE, 0), INCL(LOCATION, CUBER_EACH), "15 150 1500"));
    EXPECT(gives(INCL(METRIC, 0), INCL(REGION, 2), INCL(GROUP, CUBER_EACH), "132 1200"));
    EXPECT(gives(INCL(METRIC, 0), ALL, INCL(NODE, CUBER_EACH), "3441 3441"));
    EXPECT(gives(INCL(METRIC, 0), ALL, EXCL(NODE, CUBER_EACH), "0 0"));
    EXPECT(gives(INCL(METRIC, 0), EXCL(CNODE, CUBER_EACH), INCL(LOCATION, 0), "1 2 4 8 16"));
    EXPECT(gives(INCL(METRIC, 0), INCL(REGION, CUBER_EACH), ALL, "1665 666 1332 1776"));
    EXPECT(gives(INCL(METRIC, 0), EXCL(REGION, CUBER_EACH), ALL, "111 222 1332 1776"));
}

static void mistakes(void) {
    double value = 7;
    uint32_t id;
    const char *text;
    cuber_choice time = INCL(METRIC, 0), each = INCL(CNODE, CUBER_EACH);
    EXPECT(refuses(cuber_values(report, time, each, ALL, &value, 1), "5 are needed"));
    EXPECT(refuses(cuber_values(report, time, each, each, &value, 1), "only one"));
    EXPECT(refuses(cuber_values(report, ALL, ALL, ALL, &value, 1), "must be a metric"));
    EXPECT(refuses(cuber_values(report, time, INCL(CNODE, 5), ALL, &value, 1), "no call path 5"));
    EXPECT(refuses(cuber_values(report, time, ALL, ALL, NULL, 1), "NULL"));
    EXPECT(value == 7);
    EXPECT(refuses(cuber_find(report, CUBER_METRIC, "x", &id),
                   "changed.cubex: there is no metric 'x'"));
    EXPECT(refuses(cuber_find(report, CUBER_METRIC, NULL, &id), "NULL"));
    EXPECT(refuses(cuber_count(NULL, CUBER_METRIC, &id), "NULL"));
    EXPECT(refuses(cuber_count(report, 99, &id), "no kind 99"));
    EXPECT(refuses(cuber_text(report, CUBER_REGION, 0, CUBER_UNIT, &text), "a region has no text"));
    EXPECT(refuses(cuber_parameter(report, 0, 0, &text, &text), "no parameter 0"));
}

int main(void) {
    EXPECT(cuber_open("absent.cubex", &report) == CUBER_IO);
    EXPECT(cuber_open("client", &report) == CUBER_NOT_A_REPORT);
    EXPECT(cuber_open("cut.cubex", &report) == CUBER_DAMAGED &&
           strstr(cuber_last_error(), "cut.cubex"));
    EXPECT(cuber_open("changed.cubex", &report) == CUBER_OK);
    definitions();
    aggregates();
    mistakes();
    cuber_close(report);
    cuber_close(NULL);
    puts("done");
    return 0;
}
