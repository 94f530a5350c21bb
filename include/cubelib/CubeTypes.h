// CubeLib's enumerations, and the names of its classes.
#ifndef CUBELIB_TYPES_H
#define CUBELIB_TYPES_H

#include <cstdint>

namespace cube {

class Cartesian;
class Cnode;
class Cube;
class Location;
class LocationGroup;
class Metric;
class Region;
class Sysres;
class SystemTreeNode;
class Value;
class Vertex;

typedef SystemTreeNode Machine;
typedef SystemTreeNode Node;
typedef LocationGroup Process;
typedef Location Thread;

// Programs name this namespace without using anything in it.
namespace services {}

enum CalculationFlavour { CUBE_CALCULATE_INCLUSIVE, CUBE_CALCULATE_EXCLUSIVE };

enum LocationGroupType {
    CUBE_LOCATION_GROUP_TYPE_PROCESS,
    CUBE_LOCATION_GROUP_TYPE_METRICS,
    CUBE_LOCATION_GROUP_TYPE_ACCELERATOR
};

enum LocationType {
    CUBE_LOCATION_TYPE_CPU_THREAD,
    CUBE_LOCATION_TYPE_ACCELERATOR_STREAM,
    CUBE_LOCATION_TYPE_METRIC,
    CUBE_LOCATION_TYPE_GPU = CUBE_LOCATION_TYPE_ACCELERATOR_STREAM
};

enum TypeOfMetric {
    CUBE_METRIC_EXCLUSIVE,
    CUBE_METRIC_INCLUSIVE,
    CUBE_METRIC_SIMPLE,
    CUBE_METRIC_POSTDERIVED,
    CUBE_METRIC_PREDERIVED_INCLUSIVE,
    CUBE_METRIC_PREDERIVED_EXCLUSIVE
};

enum VizTypeOfMetric { CUBE_METRIC_NORMAL, CUBE_METRIC_GHOST };

enum DataType {
    CUBE_DATA_TYPE_NONE,
    CUBE_DATA_TYPE_DOUBLE,
    CUBE_DATA_TYPE_INT8,
    CUBE_DATA_TYPE_UINT8,
    CUBE_DATA_TYPE_INT16,
    CUBE_DATA_TYPE_UINT16,
    CUBE_DATA_TYPE_INT32,
    CUBE_DATA_TYPE_UINT32,
    CUBE_DATA_TYPE_INT64,
    CUBE_DATA_TYPE_UINT64,
    CUBE_DATA_TYPE_COMPLEX,
    CUBE_DATA_TYPE_TAU_ATOMIC,
    CUBE_DATA_TYPE_RATE,
    CUBE_DATA_TYPE_MIN_DOUBLE,
    CUBE_DATA_TYPE_MAX_DOUBLE,
    CUBE_DATA_TYPE_SCALE_FUNC,
    CUBE_DATA_TYPE_HISTOGRAM,
    CUBE_DATA_TYPE_NDOUBLES
};

} // namespace cube

#endif
