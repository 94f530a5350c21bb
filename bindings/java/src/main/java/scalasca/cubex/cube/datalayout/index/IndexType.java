package scalasca.cubex.cube.datalayout.index;

/** How a data member lists its rows. Kept because an exception's constructor names it. */
public enum IndexType {
  UNKNOWN,
  NONE,
  SPARSE,
  BITVECTOR,
  DENSE
}
