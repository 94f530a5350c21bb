package scalasca.cubex.cube;

import java.util.ArrayList;
import scalasca.cubex.cube.errors.UnknownMetricTypeException;
import scalasca.cubex.cube.errors.UnknownValueTypeException;
import scalasca.cubex.cube.errors.WrongNumberOfValueParametersException;

/** The methods of {@link Cube} that add definitions, in memory only. */
abstract class CubeBuilder extends CubeEntities {
  /** Sets the version. */
  public void set_version(String version) {
    contents.version = version;
  }

  /** Sets an attribute of the report. */
  public void def_attr(String key, String value) {
    contents.attributes.put(key, value);
  }

  /** Adds a mirror. */
  public void def_mirror(String url) {
    contents.mirrors.add(url);
  }

  /** Sets the heading of the metric tree. */
  public void set_metricstree_title(String title) {
    contents.metricsTitle = title;
  }

  /** Sets the heading of the call tree. */
  public void set_calltree_title(String title) {
    contents.callsTitle = title;
  }

  /** Sets the heading of the system tree. */
  public void set_systemtree_title(String title) {
    contents.systemTitle = title;
  }

  /** Adds a metric with the next id. */
  public Metric def_met(
      String uniqueName,
      String displayName,
      String dtype,
      String unit,
      String url,
      String description,
      MetricType type,
      Metric parent)
      throws UnknownMetricTypeException,
          UnknownValueTypeException,
          WrongNumberOfValueParametersException {
    return def_met(
        get_metv().size(), uniqueName, displayName, dtype, unit, url, description, type, parent);
  }

  /** Adds a metric. */
  public Metric def_met(
      int id,
      String uniqueName,
      String displayName,
      String dtype,
      String unit,
      String url,
      String description,
      MetricType type,
      Metric parent)
      throws UnknownMetricTypeException,
          UnknownValueTypeException,
          WrongNumberOfValueParametersException {
    if (type == MetricType.UNKNOWN) {
      throw new UnknownMetricTypeException(type);
    }
    String valueType = ValueCodec.usualName(dtype);
    boolean isInclusive = type == MetricType.INCLUSIVE;
    Place place =
        contents.define(
            contents.metrics,
            NativeReport.DEFINE_METRIC,
            id,
            parent,
            isInclusive ? 1 : 0,
            valueType);
    return contents.addMetric(
        place, isInclusive, valueType, dtype, uniqueName, displayName, unit, url, description);
  }

  /** Adds a region with the next id. */
  public Region def_region(
      String name,
      String mangledName,
      String paradigm,
      String role,
      int begin,
      int end,
      String url,
      String description,
      String module) {
    return def_region(
        get_regionv().size(),
        name,
        mangledName,
        paradigm,
        role,
        begin,
        end,
        url,
        description,
        module);
  }

  /** Adds a region. */
  public Region def_region(
      int id,
      String name,
      String mangledName,
      String paradigm,
      String role,
      int begin,
      int end,
      String url,
      String description,
      String module) {
    Place place = define(contents.withProgram().regions, NativeReport.DEFINE_REGION, id, null);
    return contents.regions.add(
        new Region(place, name, mangledName, paradigm, role, begin, end, url, description, module));
  }

  /** Adds a call path with the next id. */
  public Cnode def_cnode(int regionId, Cnode parent) {
    return def_cnode(get_cnodev().size(), regionId, parent);
  }

  /** Adds a call path. */
  public Cnode def_cnode(int id, int regionId, Cnode parent) {
    Region callee = get_regionv().get(regionId);
    Place place =
        contents.define(contents.cnodes, NativeReport.DEFINE_CNODE, id, parent, callee.index, "");
    return contents.cnodes.add(new Cnode(place, callee, "", -1));
  }

  /** Adds a system tree node with the next id. */
  public SystemTreeNode def_system_tree_node(
      String name, String description, String level, SystemTreeNode parent) {
    return def_system_tree_node(get_stnv().size(), name, description, level, parent);
  }

  /** Adds a system tree node. */
  public SystemTreeNode def_system_tree_node(
      int id, String name, String description, String level, SystemTreeNode parent) {
    Place place = define(contents.withSystem().nodes, NativeReport.DEFINE_NODE, id, parent);
    return contents.addNode(place, name, description, level);
  }

  /** Adds a machine with the next id. */
  public SystemTreeNode def_machine(String name, String description) {
    return def_machine(get_stnv().size(), name, description);
  }

  /** Adds a root of the class {@code machine}. */
  public SystemTreeNode def_machine(int id, String name, String description) {
    return def_system_tree_node(id, name, description, "machine", null);
  }

  /** Adds a compute node with the next id. */
  public SystemTreeNode def_node(String name, String description, SystemTreeNode parent) {
    return def_node(get_stnv().size(), name, description, parent);
  }

  /** Adds a system tree node of the class {@code node}. */
  public SystemTreeNode def_node(int id, String name, String description, SystemTreeNode parent) {
    return def_system_tree_node(id, name, description, "node", parent);
  }

  /** Adds a location group with the next id. */
  public LocationGroup def_location_group(
      long rank, String name, LocationGroupType type, SystemTreeNode parent) {
    return def_location_group(get_location_groupv().size(), rank, name, type, parent);
  }

  /** Adds a location group. */
  public LocationGroup def_location_group(
      int id, long rank, String name, LocationGroupType type, SystemTreeNode parent) {
    Place place = define(contents.withSystem().groups, NativeReport.DEFINE_GROUP, id, parent);
    return contents.groups.add(new Process(place, rank, name, type));
  }

  /** Adds a process with the next id. */
  public LocationGroup def_proc(long rank, String name, SystemTreeNode parent) {
    return def_location_group(rank, name, LocationGroupType.PROCESS, parent);
  }

  /** Adds a process. */
  public LocationGroup def_proc(int id, long rank, String name, SystemTreeNode parent) {
    return def_location_group(id, rank, name, LocationGroupType.PROCESS, parent);
  }

  /** Adds a location with the next id. */
  public Location def_location(long rank, String name, LocationType type, LocationGroup parent) {
    return def_location(get_locationv().size(), rank, name, type, parent);
  }

  /** Adds a location. */
  public Location def_location(
      int id, long rank, String name, LocationType type, LocationGroup parent) {
    Place place = define(contents.withSystem().locations, NativeReport.DEFINE_LOCATION, id, parent);
    return contents.locations.add(new Thread(place, rank, name, type));
  }

  /** Adds a CPU thread with the next id. */
  public Location def_thrd(long rank, String name, LocationGroup parent) {
    return def_location(rank, name, LocationType.CPU_THREAD, parent);
  }

  /** Adds a CPU thread. */
  public Location def_thrd(int id, long rank, String name, LocationGroup parent) {
    return def_location(id, rank, name, LocationType.CPU_THREAD, parent);
  }

  /** Adds a topology. */
  public Cartesian def_cart(int dimensions, ArrayList<Integer> sizes, ArrayList<Boolean> periodic) {
    Cartesian topology = new Cartesian(dimensions, sizes, periodic, new int[0], new int[0]);
    get_cartv().add(topology);
    return topology;
  }

  /** Does nothing. Values can be set and read at any time. */
  public void prepareForCube3() {
    // Storage is made as values are set.
  }

  private Place define(Axis<?> axis, int kind, int id, Vertex parent) {
    return contents.define(axis, kind, id, parent, 0, "");
  }
}
