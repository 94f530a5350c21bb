/* Writes the row of call path 3 in every type. Each metric is named after its function. */
#include "fixture.h"

#define ROW(function, value_type, metric_type, ...)                                                \
    cube_write_sev_row_of_##function(f.cube,                                                       \
                                     exclusive(f.cube, #function " " metric_type, metric_type),    \
                                     f.cnodes[3], (value_type[]){__VA_ARGS__})
#define TYPED(type, metric_type, ...)                                                              \
    ROW(cube_type_##type, cube_type_##type, metric_type, __VA_ARGS__)

int main(void) {
    Fixture f = fixture("report", CUBE_MASTER);
    ROW(doubles, double, "MINDOUBLE", 1.5, 2);
    ROW(doubles, double, "INTEGER", -1.9, 2.9);
    ROW(doubles, double, "UINT64", 1e19, -0.5);
    ROW(doubles, double, "UINT8", 255.5, 1);
    ROW(uint64, uint64_t, "INT64", UINT64_MAX, 2);
    ROW(uint64, uint64_t, "MAXDOUBLE", 3, 4);
    ROW(int64, int64_t, "DOUBLE", -3, 4);
    TYPED(uint8, "UINT8", {255}, {1});
    TYPED(int8, "INT8", {-128}, {1});
    TYPED(uint16, "UINT16", {65535}, {1});
    TYPED(int16, "DOUBLE", {-300}, {1});
    TYPED(uint32, "UINT32", {4000000000}, {1});
    TYPED(int32, "INT32", {-70000}, {1});
    TYPED(uint64, "UINT64", {5}, {6});
    TYPED(int64, "INT64", {-5}, {6});
    TYPED(double, "MAXDOUBLE", {0.5}, {6});
    TYPED(tau_atomic, "TAU_ATOMIC", {2, 1, 3, 4, 10}, {1, 5, 5, 5, 25});
    TYPED(complex, "COMPLEX", {1, 2}, {3, 4});
    TYPED(rate, "RATE", {1, 2}, {3, 4});
    TYPED(scale_func, "SCALE_FUNC", {{1}}, {{[26] = 2}});
    ROW(cube_type_histogram, cube_type_double, "HISTOGRAM(1)", {0}, {1}, {2}, {3}, {4}, {5});
    cube_metric *raw = exclusive(f.cube, "raw", "NDOUBLES(2)");
    cube_metric_write_row(raw, f.cnodes[3], (double[]){9, 9, 9, 9});
    cube_write_sev_row(f.cube, raw, f.cnodes[3], (double[]){1, 2, 3, 4});
    return cubew_close(f.cube);
}
