package scalasca.cubex.cube;

/** The class of every root of the system tree. */
public class Machine extends SystemTreeNode {
  Machine(Place place, String name, String description, String level) {
    super(place, name, description, level);
  }
}
