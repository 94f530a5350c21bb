package scalasca.cubex.cube;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/** An element of one of the three trees. */
public class Vertex extends Ident {
  final Contents owner;

  /** The number by which the native report knows this element. */
  final int index;

  private final Vertex parent;

  // Both are made on demand: most of millions of elements need neither.
  private ArrayList<Vertex> children;
  private Map<String, String> attributes;

  Vertex(Place place) {
    super(place.id);
    owner = place.owner;
    index = place.index;
    parent = place.parent;
  }

  /** Returns the parent, or null for a root. */
  public Vertex getParent() {
    return parent;
  }

  /** Returns the live list of the children. */
  public synchronized ArrayList<Vertex> getAllChildren() {
    if (children == null) {
      children = new ArrayList<>();
    }
    return children;
  }

  /** Returns one child. */
  public Vertex getChild(int position) {
    return getAllChildren().get(position);
  }

  /** Returns the number of children. */
  public int getNumberOfChildren() {
    return children == null ? 0 : children.size();
  }

  /** Appends to the list of children. Values do not change by it. */
  public void addChild(Vertex child) {
    getAllChildren().add(child);
  }

  /** Returns the live map of the attributes. */
  public synchronized Map<String, String> get_attrs() {
    if (attributes == null) {
      attributes = new HashMap<>();
    }
    return attributes;
  }

  /** Returns an attribute, or null. */
  public synchronized String get_attr(String key) {
    return attributes == null ? null : attributes.get(key);
  }

  /** Sets an attribute. */
  public void def_attr(String key, String value) {
    get_attrs().put(key, value);
  }

  /** Replaces the map of the attributes. */
  public synchronized void set_attrs(Map<String, String> attributes) {
    this.attributes = attributes;
  }
}
