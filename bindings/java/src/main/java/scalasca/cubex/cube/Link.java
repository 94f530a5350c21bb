package scalasca.cubex.cube;

/** A caller or a callee of a region. */
public final class Link {
  /** The region that calls, or is called. */
  public final Region region;

  /** -1 for a direct caller, -2 for a caller of that, 1 for a direct callee, and so on. */
  public final int distance;

  /** Of a caller, the inclusive value that is reached through it. Of a callee, its own. */
  public final double value;

  Link(Records records, Axis<Region> regions) {
    region = regions.byId.get(records.nextInt());
    distance = records.nextInt();
    value = records.nextDouble();
  }
}
