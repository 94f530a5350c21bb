package scalasca.cubex.cube;

/** The class of every system tree node that is no root. */
public class Node extends SystemTreeNode {
  Node(Place place, String name, String description, String level) {
    super(place, name, description, level);
  }
}
