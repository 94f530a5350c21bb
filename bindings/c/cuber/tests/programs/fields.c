/* Reads the values of samples.cubex with all their fields, and its lists. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include <cuber.h>

static void gives(cuber_status expected, cuber_status status) { assert(status == expected); }

static void values(const cuber_report *report) {
    const uint64_t base = (uint64_t)1 << 56;
    cuber_choice huge = {CUBER_METRIC, 0, CUBER_INCLUSIVE};
    cuber_choice sizes = huge;
    cuber_choice solve = {CUBER_CNODE, 1, CUBER_INCLUSIVE};
    cuber_choice each_group = {CUBER_GROUP, CUBER_EACH, CUBER_INCLUSIVE};
    cuber_word words[10];
    double mean;
    gives(CUBER_OK, cuber_find(report, CUBER_METRIC, "huge", &huge.id));
    gives(CUBER_OK, cuber_find(report, CUBER_METRIC, "sizes", &sizes.id));

    /* solve has one callee, which is the next call path. The first group has two locations. */
    gives(CUBER_OK, cuber_rows(report, huge, solve, 2, each_group, words, 4));
    assert(words[0].count == 4 * base + 2 && words[1].count == 2 * base + 4);
    assert(words[2].count == 2 * base + 1 && words[3].count == base + 2);
    gives(CUBER_INVALID, cuber_rows(report, huge, solve, 2, each_group, words, 3));
    gives(CUBER_INVALID, cuber_rows(report, huge, solve, 5, each_group, words, 10));
    gives(CUBER_INVALID, cuber_rows(report, huge, solve, UINT32_MAX, each_group, words, 10));

    gives(CUBER_OK, cuber_fields(report, sizes, solve, each_group, words, 10));
    gives(CUBER_OK, cuber_add_fields("TAU_ATOMIC", words, words + 5));
    assert(words[0].number == 12 && words[1].number == 1 && words[2].number == 5);
    gives(CUBER_OK, cuber_fields_to_number("TAU_ATOMIC", words, &mean));
    assert(mean == 3);
    gives(CUBER_INVALID, cuber_fields_to_number("QUATERNION", words, &mean));
    gives(CUBER_INVALID, cuber_add_fields("DOUBLE", NULL, words));
}

static void lists(const cuber_report *report) {
    cuber_pair pairs[8];
    cuber_dimension axis;
    cuber_placement first;
    size_t count;
    gives(CUBER_OK, cuber_attributes(report, CUBER_REPORT, 0, pairs, 8, &count));
    /* The writer puts its own attributes first. */
    assert(count > 0 && count <= 8);
    assert(strcmp(pairs[count - 1].key, "site") == 0 &&
           strcmp(pairs[count - 1].value, "home") == 0);
    gives(CUBER_OK, cuber_dimensions(report, 0, &axis, 1, &count));
    assert(count == 1 && strcmp(axis.name, "x") == 0 && axis.size == 3 && !axis.is_periodic);
    gives(CUBER_OK, cuber_placements(report, 0, &first, 1, &count));
    assert(count == 3 && first.kind == CUBER_LOCATION && first.coordinates[0] == 2 - first.id);
    gives(CUBER_INVALID, cuber_placements(report, 1, &first, 1, &count));
    gives(CUBER_INVALID, cuber_preorder(report, CUBER_REGION, NULL, 0, &count));
}

int main(void) {
    cuber_report *report;
    gives(CUBER_OK,
          cuber_open_view("samples.cubex", CUBER_AS_STORED | CUBER_WITH_CLUSTERS, &report));
    values(report);
    lists(report);
    cuber_close(report);
    puts("done");
    return 0;
}
