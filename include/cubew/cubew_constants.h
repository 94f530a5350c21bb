/* CubeW's constants and macros. cubew.h includes this file. */
#ifndef CUBEW_CONSTANTS_H
#define CUBEW_CONSTANTS_H

#include "cubew.h"

static const cube_type_uint8 cube_zero_uint8 = {0};
static const cube_type_uint8 cube_undefined_uint8 = {UINT8_MAX};
static const cube_type_uint16 cube_zero_uint16 = {0};
static const cube_type_uint16 cube_undefined_uint16 = {UINT16_MAX};
static const cube_type_uint32 cube_zero_uint32 = {0};
static const cube_type_uint32 cube_undefined_uint32 = {UINT32_MAX};
static const cube_type_uint64 cube_zero_uint64 = {0};
static const cube_type_uint64 cube_undefined_uint64 = {UINT64_MAX};
static const cube_type_int8 cube_zero_int8 = {0};
static const cube_type_int8 cube_undefined_int8 = {-1};
static const cube_type_int16 cube_zero_int16 = {0};
static const cube_type_int16 cube_undefined_int16 = {-1};
static const cube_type_int32 cube_zero_int32 = {0};
static const cube_type_int32 cube_undefined_int32 = {-1};
static const cube_type_int64 cube_zero_int64 = {0};
static const cube_type_int64 cube_undefined_int64 = {-1};
static const cube_type_double cube_zero_double = {0};
static const cube_type_double cube_undefined_double = {0};
static const cube_type_complex cube_zero_complex = {0, 0};
static const cube_type_complex cube_undefined_complex = {0, 0};
static const cube_type_rate cube_zero_rate = {0, 0};
static const cube_type_rate cube_undefined_rate = {0, 0};
static const cube_type_scale_func cube_zero_scale_func = {{0}};
static const cube_type_scale_func cube_undefined_scale_func = {{0}};
static const cube_type_tau_atomic cube_zero_tau_atomic = {0, DBL_MAX, -DBL_MAX, 0, 0};
static const cube_type_tau_atomic cube_undefined_tau_atomic = {UINT32_MAX, 0, 0, 0, 0};

#define CUBEPL_VERSION "1.1"
#define CUBEPL_VERSION_KEY "CubePL Version"
#define CUBEW_VERSION_KEY "Cube Version"
#define CUBE_ANCHOR_VERSION_KEY "Cube anchor.xml syntax version"
#define CUBE_ANCHOR_BASIC_VERSION "4.4"
#define CUBE_ANCHOR_GPU_VERSION "4.7"

#define CUBE_INDEXFILE_MARKER "CUBEX.INDEX"
#define CUBE_INDEXFILE_MARKER_SIZE 11
#define CUBE_DATAFILE_MARKER "CUBEX.DATA"
#define CUBE_DATAFILE_MARKER_SIZE 10
#define CUBE_DATAFILE_COMPRESSED_MARKER "ZCUBEX.DATA"
#define CUBE_DATAFILE_COMPRESSED_MARKER_SIZE 11

#define CUBEW_MALLOC(size, purpose) malloc(size)
#define CUBEW_CALLOC(count, size, purpose) calloc(count, size)
#define CUBEW_REALLOC(block, old_size, size, purpose) realloc(block, size)
#define CUBEW_FREE(block, purpose) free(block)

#define cube_machine_get_id cube_system_tree_node_get_id
#define cube_node_get_id cube_system_tree_node_get_id
#define cube_process_get_id cube_location_group_get_id
#define cube_thread_get_id cube_location_get_id

#endif
