package scalasca.cubex.cube;

/** Where a new element belongs. */
final class Place {
  final Contents owner;
  final int id;
  final int index;
  final Vertex parent;

  Place(Contents owner, int id, int index, Vertex parent) {
    this.owner = owner;
    this.id = id;
    this.index = index;
    this.parent = parent;
  }
}
