package scalasca.cubex.cube;

/** Something with an id, which is its place in the report's list of its kind. */
public class Ident {
  private int id;

  Ident(int id) {
    this.id = id;
  }

  /** Returns the id. */
  public int getId() {
    return id;
  }

  /** Changes the id. The entity keeps its values and its place in the lists. */
  public void setId(int id) {
    this.id = id;
  }
}
