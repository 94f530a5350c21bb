package scalasca.cubex.cube;

/** An element with a name. */
public class NamedVertex extends Vertex {
  private String name;

  NamedVertex(Place place, String name) {
    super(place);
    this.name = name;
  }

  /** Returns the name. */
  public String getName() {
    return name;
  }

  /** Changes the name. */
  public void setName(String name) {
    this.name = name;
  }
}
