// Uses the library as Scalasca does: from C++, through struct fields, and with surplus rows.
#include <cstddef>
#include <cubew_metric.h>
#include <vector>

#include "fixture.h"

static_assert(sizeof(cube_type_tau_atomic) == 36, "Score-P sends these bytes");
static_assert(sizeof(void *) != 8 || (offsetof(cube_cnode, id) == 36 && sizeof(cube_cnode) == 64 &&
                                      offsetof(carray, data) == 8),
              "CubeW's layout");

static void write_metric(const Fixture &f, const char *name, CubeMetricType kind,
                         const std::vector<int> &order) {
    cube_metric *metric =
        cube_def_met(f.cube, name, name, "INTEGER", "", "", "", "", nullptr, kind);
    const char all_but_output = static_cast<char>(0xDF);
    cube_set_known_cnodes_for_metric(f.cube, metric, &all_but_output);
    const carray *sequence = cube_get_cnodes_for_metric(f.cube, metric);
    assert(sequence->size == order.size());
    for (size_t i = 0; i < order.size(); i++) {
        assert(sequence->data[i]->id == order[i]);
        const std::vector<double> row(2, 100.0 / (1 + order[i]));
        cube_write_sev_row_of_doubles(f.cube, metric, sequence->data[i], row.data());
    }
}

int main() {
    const Fixture f = fixture("report", CUBE_MASTER);
    assert(f.cnodes[0]->child->data[1] == f.cnodes[2] && f.cnodes[3]->parent == f.cnodes[1]);
    cube_def_coords(f.cube, nullptr, f.threads[0], nullptr);
    const cube_cartesian *empty = cube_def_cart(f.cube, 0, nullptr, nullptr);
    assert(empty);
    write_metric(f, "own", CUBE_METRIC_EXCLUSIVE, {0, 1, 3, 2});
    write_metric(f, "whole", CUBE_METRIC_INCLUSIVE, {0, 1, 2, 3});
    write_metric(f, "derived", CUBE_METRIC_PREDERIVED_EXCLUSIVE, {0, 1, 3, 2});
    cube_free(f.cube);
}
