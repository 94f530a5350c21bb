package scalasca.cubex.cube;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import scalasca.cubex.cube.errors.BadCubeReportLayoutException;
import scalasca.cubex.cube.errors.BadSyntaxException;

/** All that belongs to one report. Each tree is turned into objects when it is first asked for. */
final class Contents {
  final String name;
  final Axis<Metric> metrics = new Axis<>();
  final Axis<Region> regions = new Axis<>();
  final Axis<Cnode> cnodes = new Axis<>();
  final Axis<SystemTreeNode> nodes = new Axis<>();
  final Axis<LocationGroup> groups = new Axis<>();
  final Axis<Location> locations = new Axis<>();
  final ArrayList<Node> innerNodes = new ArrayList<>();
  final ArrayList<Cartesian> topologies = new ArrayList<>();
  final ArrayList<String> mirrors = new ArrayList<>();
  final Map<String, String> attributes = new HashMap<>();
  String version;
  String metricsTitle = "";
  String callsTitle = "";
  String systemTitle = "";

  private final ArrayList<Table> tables = new ArrayList<>();
  private long bytesPerColumn;
  private NativeReport report;
  private boolean isClosed;

  /** A bit for each part of the file's definitions that is still to be read. */
  private volatile int unread;

  /** A report with nothing in it. */
  Contents() {
    name = "the report in memory";
  }

  Contents(String path) throws BadSyntaxException, BadCubeReportLayoutException, IOException {
    name = path;
    report = NativeReport.open(path);
    unread = -1;
    with(NativeReport.HEAD_PART);
    report.weigh((long) regions.count + cnodes.count + groups.count + locations.count);
  }

  /** Returns these contents once they hold a part of the definitions. */
  Contents with(int part) {
    if ((unread & 1 << part) != 0) {
      read(part);
    }
    return this;
  }

  private synchronized void read(int part) {
    if ((unread & 1 << part) != 0) {
      new EntityReader(this, report().read(part)).read(part);
      unread &= ~(1 << part);
    }
  }

  synchronized NativeReport report() {
    if (isClosed) {
      throw new IllegalStateException(name + " is closed");
    }
    if (report == null) {
      report = NativeReport.empty();
    }
    return report;
  }

  synchronized void close() {
    isClosed = true;
    discardTables();
    if (report != null) {
      report.close();
    }
  }

  synchronized Table register(Table table) {
    tables.add(table);
    bytesPerColumn += table.bytesPerColumn();
    return table;
  }

  /** What one column of all tables in use takes. */
  synchronized long bytesPerColumn() {
    return Math.max(1, bytesPerColumn);
  }

  private void discardTables() {
    for (Table table : tables) {
      table.discard();
    }
    tables.clear();
    bytesPerColumn = 0;
  }

  synchronized void store(int metric, int cnode, int location, long word) {
    report().replace(metric, cnode, location, word);
    discardTables();
  }

  /** Adds an entity to the native report, and returns the place for its object. */
  synchronized Place define(
      Axis<?> axis, int kind, int id, Vertex parent, int detail, String valueType) {
    if (id < 0 || id < axis.byId.size() && axis.byId.get(id) != null) {
      throw new IllegalArgumentException("id " + id + " is negative or taken");
    }
    if (parent != null && parent.owner != this) {
      throw new IllegalArgumentException("the parent is not part of " + name);
    }
    report().add(kind, parent, detail, valueType);
    discardTables();
    return new Place(this, id, axis.count++, parent);
  }

  Metric addMetric(Place place, boolean isInclusive, String valueType, String... texts) {
    return metrics.add(
        isInclusive
            ? new InclusiveMetric(place, valueType, texts)
            : new ExclusiveMetric(place, valueType, texts));
  }

  SystemTreeNode addNode(Place place, String name, String description, String level) {
    if (place.parent == null) {
      return nodes.add(new Machine(place, name, description, level));
    }
    Node node = new Node(place, name, description, level);
    innerNodes.add(node);
    return nodes.add(node);
  }

  int columnOf(Location location) {
    return isOwn(location) ? location.index : withSystem().locations.indexOfId(location);
  }

  int columnOf(SystemTreeNode node) {
    return isOwn(node) ? node.index : withSystem().nodes.indexOfId(node);
  }

  int columnOf(LocationGroup group) {
    return nodes.count + (isOwn(group) ? group.index : withSystem().groups.indexOfId(group));
  }

  private boolean isOwn(Vertex part) {
    if (part == null) {
      throw new IllegalArgumentException("the location, group or node is null");
    }
    return part.owner == this;
  }

  Contents withProgram() {
    return with(NativeReport.PROGRAM_PART);
  }

  Contents withSystem() {
    return with(NativeReport.SYSTEM_PART);
  }
}
