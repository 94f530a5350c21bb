/* Defines one of everything, and reads it back through the getters. */
#define _POSIX_C_SOURCE 200809L
#include "fixture.h"

static cmap *pair(const char *key, const char *value) {
    cmap *made = malloc(sizeof *made);
    assert(made);
    *made = (cmap){strdup(key), strdup(value)};
    return made;
}

static void report(cube_t *cube) {
    assert(!cube_get_metrics_title(cube) && cube_is_flat_tree_enabled(cube));
    cube_set_calltree_title(cube, "Calls");
    SAME(cube_get_calltree_title(cube), "Calls");
    const att_array *attributes = cube_get_attr(cube);
    cube_add_attr(cube, pair("Creator", "caf\xe9 <&>"));
    cube_set_statistic_name(cube, "trace.stat");
    cube_enable_flat_tree(cube, CUBE_FALSE);
    assert(attributes->size == 3 && !cube_is_flat_tree_enabled(cube));
    SAME(attributes->data[1]->value, cube_get_statistic_name(cube));
    cube_add_mirror(cube, "file:///doc/");
    SAME(cube_get_mirr(cube)->data[0], "file:///doc/");
    cube_write_misc_data(cube, "notes.txt", "hello", 5);
    char unique[8];
    assert(cube_make_unique_name("a:b c=/", unique));
    SAME(unique, "a:b_c=_");
    assert(!cube_make_unique_name("a_b", unique) && !cubew_initialized());
    char *copy = cubew_strdup(unique);
    SAME(copy, "a_b");
    free(copy);
    assert(cube->cube_flavour == CUBE_MASTER);
}

static void metrics(cube_t *cube) {
    cube_metric *time =
        cube_def_met(cube, "Time", "t", "FLOAT", "sec", "v", "u", "d", NULL, CUBE_METRIC_INCLUSIVE);
    cube_metric *twice = cube_def_met(cube, "", "twice", "INT8", "", "", "", "", time,
                                      CUBE_METRIC_PREDERIVED_INCLUSIVE);
    cube_metric_set_uniq_name(time, strdup("time"));
    cube_metric_set_expression(time, "ignored");
    cube_metric_set_expression(twice, "2 * metric::time()");
    cube_metric_set_init_expression(twice, "{ ${a} = 1; }");
    cube_metric_set_aggr_expression(twice, CUBE_METRIC_AGGR_AGGR, "max(arg1, arg2)");
    cube_metric_set_viz_type(twice, CUBE_METRIC_GHOST);
    cube_metric_set_cacheable(twice, CUBE_FALSE);
    cube_metric_set_as_locationwise(twice, CUBE_FALSE);
    cube_metric_def_attr(time, "origin", "clock");
    SAME(cube_metric_get_dtype(time), "FLOAT");
    SAME(cube_metric_get_dtype(twice), "DOUBLE");
    assert(time->dtype_params->type == CUBE_DATA_TYPE_DOUBLE && time->dtype_params->size == 0);
    SAME(twice->dtype_params->dtype, "DOUBLE");
    SAME(cube_metric_get_uom(time), "sec");
    SAME(cube_metric_get_own_type(twice), "PREDERIVED_INCLUSIVE");
    SAME(cube_metric_get_own_viz_type(twice), "GHOST");
    SAME(cube_metric_get_aggr_expression(twice, CUBE_METRIC_AGGR_AGGR), "max(arg1, arg2)");
    assert(!cube_metric_get_expression(time) && cube_metric_get_level(twice) == 1);
    assert(cube_metric_get_child(time, 0) == twice && cube_metric_get_parent(twice) == time);
    assert(cube_get_met(cube)->size == 2 && cube_get_rmet(cube)->size == 1);
    assert(cube_get_metric(cube, 1) == twice && !cube_get_metric(cube, 2));
    assert(cube_metric_equal(time, time) && !cube_metric_equal(time, twice));
}

static void calls(const Fixture *f) {
    cube_region *top = cube_get_region(f->cube, 0), *solve = cube_get_region(f->cube, 1);
    const char *name = cube_region_get_name(top);
    assert(cube_region_num_children(top) == 2 && cube_region_get_begn_ln(top) == -1);
    cube_cnode *site = cube_def_cnode_cs(f->cube, solve, "b.c", 12, f->cnodes[0]);
    cube_cnode_add_numeric_parameter(site, "size", 123456789012.0);
    cube_cnode_add_string_parameter(site, "mode", "fast");
    for (uint32_t i = 0; i < 3000; i++) {
        cube_cnode *again = cube_def_cnode(f->cube, solve, f->cnodes[0]);
        assert(cube_cnode_get_child(f->cnodes[0], 3 + i) == again);
        assert(cube_cnode_equal(again, f->cnodes[1]) && !cube_cnode_equal(again, site));
    }
    assert(cube_region_num_children(top) == 3 && name == cube_region_get_name(top));
    assert(cube_get_cnode(f->cube, 4) == site && cube_cnode_get_caller(site) == top);
    assert(cube_cnode_get_line(site) == 12 && cube_cnode_get_level(f->cnodes[3]) == 2);
    SAME(cube_cnode_get_mod(site), "b.c");
    SAME(cube_region_get_mod(top), "a.c");
}

static void places(const Fixture *f) {
    assert(cube_location_group_get_child(f->process, 1) == f->threads[1]);
    cube_location_group *device =
        cube_def_location_group(f->cube, "GPU", 8, CUBE_LOCATION_GROUP_TYPE_ACCELERATOR, f->node);
    cube_location *stream = cube_def_location(f->cube, "stream", 0, CUBE_LOCATION_TYPE_GPU, device);
    cube_location_add_attr(stream, pair("queue", "3"));
    assert(cube_location_group_get_child(device, 0) == stream && cube_thread_get_id(stream) == 2);
    assert(cube_location_get_level(stream) == 3 && cube_location_group_get_rank(device) == 8);
    assert(cube_location_get_type(stream) == CUBE_LOCATION_TYPE_ACCELERATOR_STREAM);
    assert(cube_system_tree_node_get_location_group(f->node, 1) == device);
    assert(!cube_location_equal(stream, f->threads[0]) && cube_location_equal(stream, stream));
    SAME(cube_system_tree_node_get_desc(cube_get_root_stn(f->cube)->data[0]), "big");
    cube_cartesian *grid = cube_def_cart(f->cube, 2, (long[]){2, 3}, (int[]){0, 1});
    cube_cart_set_name(grid, "grid");
    cube_cart_set_namedims(grid, (char *[]){"x", "?"});
    cube_cart_set_dim_name(grid, "y", 1);
    cube_def_coords(f->cube, grid, stream, (long[]){1, 2});
}

int main(void) {
    Fixture f = fixture("report", CUBE_MASTER);
    report(f.cube);
    metrics(f.cube);
    calls(&f);
    places(&f);
    cube_write_def(f.cube);
    cube_write_finish(f.cube);
    cube_write_finish(f.cube);
    SAME(cube_location_get_name(f.threads[0]), "thread");
    return cubew_close(f.cube);
}
