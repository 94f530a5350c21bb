/* Checks views and analyses on the program that the test kit's programs.rs describes. */
#include <math.h>

#include "expect.h"

#define VISITS INCL(METRIC, 0)
#define TIME INCL(METRIC, 1)
#define MIN_TIME INCL(METRIC, 2)

static uint32_t find(cuber_kind kind, const char *name) {
    uint32_t id = 0;
    EXPECT(cuber_find(report, kind, name, &id) == CUBER_OK);
    return id;
}

static void names(void) {
    uint32_t id, smooth = find(CUBER_CNODE, "smooth"), input = find(CUBER_REGION, "read_input");
    EXPECT(has_text(CUBER_CNODE, smooth, CUBER_LABEL, "smooth (level=1)"));
    EXPECT(has_number(CUBER_CNODE, smooth, CUBER_ESTIMATE, 1));
    EXPECT(has_number(CUBER_CNODE, 0, CUBER_ESTIMATE, 0));
    EXPECT(has_text(CUBER_REGION, input, CUBER_NAME, "read_input()"));
    EXPECT(has_text(CUBER_REGION, input, CUBER_MANGLED_NAME, "_Z10read_inputv"));
    EXPECT(find(CUBER_REGION, "_Z10read_inputv") == input);
    EXPECT(refuses(cuber_find(report, CUBER_REGION, "MPI_*", &id), "'MPI_Allreduce', 'MPI_Init"));
    EXPECT(refuses(cuber_find(report, CUBER_CNODE, "TASKS", &id), "no call path 'TASKS'"));
    EXPECT(has_number(CUBER_CNODE, 3, CUBER_HIDDEN, 1));
    EXPECT(has_number(CUBER_CNODE, find(CUBER_CNODE, "tree"), CUBER_HIDDEN, 0));
    EXPECT(gives(MIN_TIME, EXCL(REGION, input), INCL(LOCATION, CUBER_EACH), "1 nan 1 nan"));
    EXPECT(gives(MIN_TIME, EXCL(REGION, input), INCL(LOCATION, 1), "nan"));
    EXPECT(gives(TIME, EXCL(CNODE, 0), ALL, "0"));
}

static void analyses(void) {
    size_t count;
    cuber_spread spreads[3] = {{0}};
    EXPECT(!cuber_imbalance(report, TIME, ALL, NULL, 0, &count) && count > 3);
    EXPECT(!cuber_imbalance(report, TIME, ALL, spreads, 2, &count) && !spreads[2].over);
    EXPECT(spreads[0].region == find(CUBER_REGION, "!$omp for*") && spreads[0].lost == 2);
    EXPECT(spreads[0].highest.rank == 1 && spreads[0].highest.thread == 0);
    EXPECT(refuses(cuber_imbalance(report, TIME, ALL, NULL, 1, &count), "NULL"));

    cuber_choice top = INCL(CNODE, find(CUBER_CNODE, "main"));
    EXPECT(!cuber_statistics(report, TIME, top, ALL, spreads, 3, &count) && count == 1);
    EXPECT(!strcmp(spreads->over, "processes") && spreads->quartiles[1] == 19);
    EXPECT(spreads->region == -1 && spreads->lowest.rank == 1 && spreads->lowest.thread == -1);

    cuber_link links[2];
    uint32_t tree = find(CUBER_REGION, "tree");
    EXPECT(!cuber_callers(report, TIME, tree, ALL, links, 2, &count) && count == 12);
    EXPECT(links[0].distance == -1 && links[0].value == 12);
    EXPECT(links[1].region == find(CUBER_REGION, "*barrier*") && links[1].value == 8);
    EXPECT(refuses(cuber_callers(report, TIME, 99, ALL, links, 2, &count), "no region 99"));

    cuber_figure figures[8];
    EXPECT(!cuber_efficiencies(report, ALL, ALL, CUBER_MODEL_MPI, figures, 8, &count));
    EXPECT(!strcmp(figures[0].key, "parallel") && !strcmp(figures[0].missing, ""));
    EXPECT(isnan(figures[4].value) && !strcmp(figures[4].missing, "needs trace analysis"));
    EXPECT(refuses(cuber_efficiencies(report, ALL, ALL, 9, figures, 8, &count), "no model 9"));
    EXPECT(refuses(cuber_efficiencies(report, EXCL(CNODE, 0), ALL, 0, figures, 8, &count), "INCL"));
}

static void as_stored(void) {
    uint32_t input = find(CUBER_REGION, "_Z10read_inputv");
    EXPECT(has_number(CUBER_CNODE, 3, CUBER_HIDDEN, 0));
    EXPECT(gives(TIME, EXCL(CNODE, 0), ALL, "-12"));
    EXPECT(gives(MIN_TIME, EXCL(REGION, input), INCL(LOCATION, CUBER_EACH), "1 0 1 0"));
}

static void folded(void) {
    uint32_t smooth = find(CUBER_CNODE, "smooth");
    EXPECT(has_text(CUBER_CNODE, smooth, CUBER_PATH, "program/main/timestep/smooth (level=1)"));
    EXPECT(gives(VISITS, EXCL(CNODE, smooth), ALL, "8"));
    EXPECT(gives(TIME, ALL, ALL, "56"));
}

static void series(void) {
    double value;
    size_t count;
    cuber_choice second = INCL(NODE, find(CUBER_NODE, "second"));
    cuber_spread spread;
    EXPECT(has_number(CUBER_REPORT, 0, CUBER_RUNS, 2));
    EXPECT(refuses(cuber_values(report, TIME, ALL, ALL, &value, 1), "a series of 2 runs"));
    EXPECT(refuses(cuber_imbalance(report, TIME, ALL, NULL, 0, &count), "a series of 2 runs"));
    EXPECT(gives(TIME, ALL, second, "56"));
    EXPECT(!cuber_statistics(report, TIME, ALL, second, &spread, 1, &count) && spread.total == 56);
}

static void check(const char *path, cuber_view view, void (*checks)(void)) {
    EXPECT(cuber_open_view(path, view, &report) == CUBER_OK);
    checks();
    cuber_close(report);
}

int main(void) {
    EXPECT(refuses(cuber_open_view("hybrid.cubex", 9, &report), "no view 9"));
    check("hybrid.cubex", CUBER_INTERPRETED, names);
    check("hybrid.cubex", CUBER_INTERPRETED, analyses);
    check("hybrid.cubex", CUBER_AS_STORED, as_stored);
    check("hybrid.cubex", CUBER_ITERATIONS_FOLDED, folded);
    check("series.cubex", CUBER_INTERPRETED, series);
    puts("done");
    return 0;
}
