/* The type names, enums and lists on which cubew.h builds. */
#ifndef CUBEW_BASE_H
#define CUBEW_BASE_H

/* Clients of CubeW rely on getting all of these. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include "cubew-version.h"

typedef struct cube_t cube_t;
typedef struct cube_metric cube_metric;
typedef struct cube_region cube_region;
typedef struct cube_cnode cube_cnode;
typedef struct cube_system_tree_node cube_system_tree_node;
typedef struct cube_location_group cube_location_group;
typedef struct cube_location cube_location;
typedef struct cube_cartesian cube_cartesian;
typedef struct cmap cmap;
typedef struct cube_system_tree_information cube_system_tree_information;
typedef struct cube_system_tree_writer cube_system_tree_writer;
typedef struct cube_system_tree_node_plain cube_system_tree_node_plain;
typedef struct cube_location_group_plain cube_location_group_plain;
typedef struct cube_location_plain cube_location_plain;
typedef struct cube_type_uint8 cube_type_uint8;
typedef struct cube_type_uint16 cube_type_uint16;
typedef struct cube_type_uint32 cube_type_uint32;
typedef struct cube_type_uint64 cube_type_uint64;
typedef struct cube_type_int8 cube_type_int8;
typedef struct cube_type_int16 cube_type_int16;
typedef struct cube_type_int32 cube_type_int32;
typedef struct cube_type_int64 cube_type_int64;
typedef struct cube_type_double cube_type_double;
typedef struct cube_type_tau_atomic cube_type_tau_atomic;
typedef struct cube_type_complex cube_type_complex;
typedef struct cube_type_rate cube_type_rate;
typedef struct cube_type_scale_func cube_type_scale_func;

typedef cube_system_tree_node cube_machine;
typedef cube_system_tree_node cube_node;
typedef cube_location_group cube_process;
typedef cube_location cube_thread;
typedef cmap cube_map;

/* Passes every element of the system tree to `cube_system_tree_writer_driver_step`. */
typedef void (*cube_system_tree_writer_driver)(cube_system_tree_writer *, void *);

/* Lists that the report owns. `data` may move when a list grows. */
typedef struct dyn_array {
    uint32_t size;
    uint32_t capacity;
    void **data;
} dyn_array, cube_dyn_array;

typedef struct carray {
    uint32_t size;
    uint32_t capacity;
    cube_cnode **data;
} carray, cube_carray;

typedef struct att_array {
    uint32_t size;
    uint32_t capacity;
    cmap **data;
} att_array, cube_att_array;

enum bool_t { CUBE_FALSE = 0, CUBE_TRUE = 1 };

enum CubeFlavours_t { CUBE_MASTER = 0, CUBE_WRITER = 1, CUBE_SLAVE = 2 };

enum CubeMetricType {
    CUBE_METRIC_INCLUSIVE = 0,
    CUBE_METRIC_EXCLUSIVE = 1,
    CUBE_METRIC_SIMPLE = 2,
    CUBE_METRIC_POSTDERIVED = 3,
    CUBE_METRIC_PREDERIVED_INCLUSIVE = 4,
    CUBE_METRIC_PREDERIVED_EXCLUSIVE = 5
};

enum CubeMetricVizType { CUBE_METRIC_NORMAL = 0, CUBE_METRIC_GHOST = 1 };

enum CubeMetricAggrType {
    CUBE_METRIC_AGGR_PLUS = 0,
    CUBE_METRIC_AGGR_MINUS = 1,
    CUBE_METRIC_AGGR_AGGR = 3
};

typedef enum cube_location_group_type {
    CUBE_LOCATION_GROUP_TYPE_PROCESS = 0,
    CUBE_LOCATION_GROUP_TYPE_METRICS = 1,
    CUBE_LOCATION_GROUP_TYPE_ACCELERATOR = 2
} cube_location_group_type;

typedef enum cube_location_type {
    CUBE_LOCATION_TYPE_CPU_THREAD = 0,
    CUBE_LOCATION_TYPE_GPU = 1,
    CUBE_LOCATION_TYPE_ACCELERATOR_STREAM = 1,
    CUBE_LOCATION_TYPE_METRIC = 2
} cube_location_type;

typedef enum cube_system_tree_writer_state {
    CUBE_SYSTEM_TREE_WRITER_INIT = 0,
    CUBE_SYSTEM_TREE_WRITER_STN = 1,
    CUBE_SYSTEM_TREE_WRITER_LG = 2,
    CUBE_SYSTEM_TREE_WRITER_LOC = 3,
    CUBE_SYSTEM_TREE_WRITER_UP = 4,
    CUBE_SYSTEM_TREE_WRITER_END = 5,
    CUBE_SYSTEM_TREE_WRITER_STOP = 5
} cube_system_tree_writer_state;

/* No function takes this. */
enum IndexFormat {
    CUBE_INDEX_FORMAT_NONE,
    CUBE_INDEX_FORMAT_SPARSE,
    CUBE_INDEX_FORMAT_BITVECTOR,
    CUBE_INDEX_FORMAT_DENSE
};

enum DataType {
    CUBE_DATA_TYPE_UNKNOWN,
    CUBE_DATA_TYPE_DOUBLE,
    CUBE_DATA_TYPE_UINT8,
    CUBE_DATA_TYPE_INT8,
    CUBE_DATA_TYPE_UINT16,
    CUBE_DATA_TYPE_INT16,
    CUBE_DATA_TYPE_UINT32,
    CUBE_DATA_TYPE_INT32,
    CUBE_DATA_TYPE_UINT64,
    CUBE_DATA_TYPE_INT64,
    CUBE_DATA_TYPE_TAU_ATOMIC,
    CUBE_DATA_TYPE_COMPLEX,
    CUBE_DATA_TYPE_RATE,
    CUBE_DATA_TYPE_MIN_DOUBLE,
    CUBE_DATA_TYPE_MAX_DOUBLE,
    CUBE_DATA_TYPE_SCALE_FUNC,
    CUBE_DATA_TYPE_HISTOGRAM,
    CUBE_DATA_TYPE_NDOUBLES
};

/* A metric's value type. `data` has `size` numbers: the n of NDOUBLES(n) or HISTOGRAM(n). */
typedef struct cube_value_param_array {
    uint32_t size;
    uint32_t capacity;
    char *dtype;
    enum DataType type;
    uint32_t *data;
} cube_value_param_array;

/* Each of these two begins with the field that clients read, where CubeW has it. */
struct cube_metric {
    void *private_head[11];
    cube_value_param_array *dtype_params;
};

struct cube_t {
    void *private_head[22];
    int private_flag;
    enum CubeFlavours_t cube_flavour;
};

#endif
