package scalasca.cubex.cube;

/** Whether an element of a tree counts with or without all that is below it. */
public enum CubeCalculationFlavour {
  /** As stored along the call tree, and inclusive along the other two. */
  UNKNOWN,
  /** The element alone. */
  EXCLUSIVE,
  /** The element and its descendants. */
  INCLUSIVE
}
