package scalasca.cubex.cube;

import java.util.ArrayList;
import java.util.Map;
import scalasca.cubex.cube.services.ProgressReport;

/** The methods of {@link Cube} that list its definitions. Lists are live, and indexed by id. */
abstract class CubeEntities extends ProgressReport {
  Contents contents = new Contents();

  /** Returns the version of the report's syntax, such as {@code 4.4}, or null before an open. */
  public String get_version() {
    return contents.version;
  }

  /** Returns an attribute of the report, or null. */
  public String get_attr(String key) {
    return contents.attributes.get(key);
  }

  /** Returns all attributes of the report. */
  public Map<String, String> get_attrs() {
    return contents.attributes;
  }

  /** Returns the addresses that {@code @mirror@} in a URL can stand for. */
  public ArrayList<String> get_mirrors() {
    return contents.mirrors;
  }

  /**
   * Returns what was odd about the file but could be read. Reading a derived metric can add to it.
   */
  public ArrayList<String> get_warnings() {
    ArrayList<String> warnings = new ArrayList<>();
    contents.report().read(NativeReport.WARNINGS_PART).nextList(warnings);
    return warnings;
  }

  /** Returns the heading of the metric tree, or "". */
  public String get_metricstree_title() {
    return contents.metricsTitle;
  }

  /** Returns the heading of the call tree, or "". */
  public String get_calltree_title() {
    return contents.callsTitle;
  }

  /** Returns the heading of the system tree, or "". */
  public String get_systemtree_title() {
    return contents.systemTitle;
  }

  /** Returns all metrics but the ghosts. */
  public ArrayList<Metric> get_metv() {
    return contents.metrics.byId;
  }

  /** Returns the roots of the metric tree. */
  public ArrayList<Metric> get_root_metv() {
    return contents.metrics.roots;
  }

  /** Returns the metric with this unique name, or null. */
  public Metric get_met(String uniqueName) {
    return named(get_metv(), uniqueName);
  }

  /** Returns all regions. */
  public ArrayList<Region> get_regionv() {
    return contents.withProgram().regions.byId;
  }

  /** Returns the first region with this name, or null. */
  public Region get_region(String name) {
    return named(get_regionv(), name);
  }

  /** Returns all call paths. */
  public ArrayList<Cnode> get_cnodev() {
    return contents.withProgram().cnodes.byId;
  }

  /** Returns the roots of the call tree. */
  public ArrayList<Cnode> get_root_cnodev() {
    return contents.withProgram().cnodes.roots;
  }

  /** Returns all system tree nodes. */
  public ArrayList<SystemTreeNode> get_stnv() {
    return contents.withSystem().nodes.byId;
  }

  /** Returns the roots of the system tree. */
  public ArrayList<SystemTreeNode> get_root_stnv() {
    return contents.withSystem().nodes.roots;
  }

  /** Returns all location groups. */
  public ArrayList<LocationGroup> get_location_groupv() {
    return contents.withSystem().groups.byId;
  }

  /** Returns all locations. */
  public ArrayList<Location> get_locationv() {
    return contents.withSystem().locations.byId;
  }

  /** Returns all topologies. */
  public ArrayList<Cartesian> get_cartv() {
    return contents.with(NativeReport.TOPOLOGY_PART).topologies;
  }

  /** Returns {@link #get_root_stnv} under its older type. */
  public ArrayList<Machine> get_machv() {
    return asOlderType(get_root_stnv());
  }

  /** Returns the system tree nodes that are no roots, in the order of their definition. */
  public ArrayList<Node> get_nodev() {
    return contents.withSystem().innerNodes;
  }

  /** Returns {@link #get_location_groupv} under its older type. */
  public ArrayList<Process> get_procv() {
    return asOlderType(get_location_groupv());
  }

  /** Returns {@link #get_locationv} under its older type. */
  public ArrayList<Thread> get_thrdv() {
    return asOlderType(get_locationv());
  }

  @SuppressWarnings("unchecked") // Every entity is created as its older subclass.
  private static <T, S extends T> ArrayList<S> asOlderType(ArrayList<T> entities) {
    return (ArrayList<S>) entities;
  }

  private static <T extends NamedVertex> T named(ArrayList<T> entities, String name) {
    for (T entity : entities) {
      if (entity != null && name.equals(entity.getName())) {
        return entity;
      }
    }
    return null;
  }
}
