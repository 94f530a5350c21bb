package scalasca.cubex.cube;

import java.util.ArrayList;

/** Turns one part of a report's definitions into objects, in the order of records.rs. */
final class EntityReader {
  private final Contents contents;
  private final Records in;

  EntityReader(Contents contents, Records in) {
    this.contents = contents;
    this.in = in;
  }

  void read(int part) {
    switch (part) {
      case NativeReport.HEAD_PART:
        header();
        metrics();
        break;
      case NativeReport.PROGRAM_PART:
        for (int id = 0; id < contents.regions.count; id++) {
          in.nextAttributes(region(id));
        }
        for (int id = 0; id < contents.cnodes.count; id++) {
          in.nextAttributes(cnode(id));
        }
        break;
      case NativeReport.SYSTEM_PART:
        system();
        break;
      default:
        for (int left = in.nextInt(); left > 0; left--) {
          contents.topologies.add(topology());
        }
        break;
    }
  }

  private void header() {
    contents.metrics.count = in.nextInt();
    contents.regions.count = in.nextInt();
    contents.cnodes.count = in.nextInt();
    contents.nodes.count = in.nextInt();
    contents.groups.count = in.nextInt();
    contents.locations.count = in.nextInt();
    contents.version = in.nextText();
    contents.metricsTitle = in.nextText();
    contents.callsTitle = in.nextText();
    contents.systemTitle = in.nextText();
    in.nextList(contents.mirrors);
    for (int left = in.nextInt(); left > 0; left--) {
      contents.attributes.put(in.nextText(), in.nextText());
    }
  }

  /** A ghost gets no object and no id. Its children go to the nearest metric that has one. */
  private void metrics() {
    Metric[] shownAs = new Metric[contents.metrics.count];
    for (int index = 0; index < shownAs.length; index++) {
      int above = in.nextInt();
      Metric parent = above < 0 ? null : shownAs[above];
      boolean isGhost = in.nextFlag();
      shownAs[index] = isGhost ? parent : metric(index, parent);
    }
  }

  private Metric metric(int index, Metric parent) {
    Place place = new Place(contents, contents.metrics.byId.size(), index, parent);
    boolean isInclusive = in.nextFlag();
    String valueType = in.nextUtf8();
    String[] texts = {
      in.nextUtf8(), in.nextText(), in.nextText(), in.nextText(), in.nextText(), in.nextText()
    };
    Metric metric = contents.addMetric(place, isInclusive, valueType, texts);
    in.nextAttributes(metric);
    return metric;
  }

  private Place place(int id, Axis<?> parents) {
    return new Place(contents, id, id, parents.parent(in.nextInt()));
  }

  private Region region(int id) {
    Place place = new Place(contents, id, id, null);
    return contents.regions.add(
        new Region(
            place,
            in.nextText(),
            in.nextText(),
            in.nextText(),
            in.nextText(),
            in.nextInt(),
            in.nextInt(),
            in.nextText(),
            in.nextText(),
            in.nextText()));
  }

  private Cnode cnode(int id) {
    Region callee = contents.regions.byId.get(in.nextInt());
    Cnode cnode = new Cnode(place(id, contents.cnodes), callee, in.nextText(), in.nextInt());
    for (int left = in.nextInt(); left > 0; left--) {
      String key = in.nextText();
      if (in.nextFlag()) {
        cnode.add_str_parameter(key, in.nextText());
      } else {
        cnode.add_num_parameter(key, in.nextLong());
      }
    }
    return contents.cnodes.add(cnode);
  }

  private void system() {
    for (int id = 0; id < contents.nodes.count; id++) {
      Place place = place(id, contents.nodes);
      in.nextAttributes(contents.addNode(place, in.nextText(), in.nextText(), in.nextText()));
    }
    LocationGroupType[] groupTypes = LocationGroupType.values();
    for (int id = 0; id < contents.groups.count; id++) {
      Place place = place(id, contents.nodes);
      Process group = new Process(place, in.nextLong(), in.nextText(), groupTypes[in.nextInt()]);
      in.nextAttributes(contents.groups.add(group));
    }
    LocationType[] types = LocationType.values();
    contents.locations.byId.ensureCapacity(contents.locations.count);
    for (int id = 0; id < contents.locations.count; id++) {
      Place place = place(id, contents.groups);
      Thread location = new Thread(place, in.nextLong(), in.nextText(), types[in.nextInt()]);
      in.nextAttributes(contents.locations.add(location));
    }
  }

  private Cartesian topology() {
    String name = in.nextText();
    int dimensions = in.nextInt();
    ArrayList<Integer> sizes = new ArrayList<>();
    ArrayList<Boolean> periodic = new ArrayList<>();
    ArrayList<String> names = new ArrayList<>();
    for (int axis = 0; axis < dimensions; axis++) {
      sizes.add(in.nextInt());
      periodic.add(in.nextFlag());
      String axisName = in.nextText();
      names.add(axisName.isEmpty() ? null : axisName);
    }
    int[] placed = in.nextInts(in.nextInt());
    Cartesian topology =
        new Cartesian(dimensions, sizes, periodic, placed, in.nextInts(placed.length * dimensions));
    topology.set_name(name);
    topology.set_namedims(names);
    return topology;
  }
}
