package scalasca.cubex.cube;

import java.util.ArrayList;

/** An inner part of the system. Its children are nodes; its groups are listed apart. */
public class SystemTreeNode extends NamedVertex {
  private final String description;
  private final String level;
  private final ArrayList<LocationGroup> groups = new ArrayList<>();

  SystemTreeNode(Place place, String name, String description, String level) {
    super(place, name);
    this.description = description;
    this.level = level;
  }

  /** Returns the description. */
  public String getDescription() {
    return description;
  }

  /** Returns the level, such as {@code machine} or {@code node}. */
  public String getSystemTreeNodeClass() {
    return level;
  }

  /** Returns the live list of the groups directly on this node. */
  public ArrayList<LocationGroup> getAllGroups() {
    return groups;
  }

  /** Returns one group. */
  public LocationGroup getLocationGroup(int position) {
    return groups.get(position);
  }

  /** Returns the number of groups. */
  public int getNumberOfGroups() {
    return groups.size();
  }

  /** Appends to the list of groups. Values do not change by it. */
  public void addLocationGroup(LocationGroup group) {
    groups.add(group);
  }
}
