/* Checks definitions, values and mistakes on the report that c_api.rs describes. */
#include "expect.h"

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
