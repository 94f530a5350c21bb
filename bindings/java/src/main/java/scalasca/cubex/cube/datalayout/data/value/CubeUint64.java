package scalasca.cubex.cube.datalayout.data.value;

/** An unsigned 64-bit integer. Sums are not cut to that width. */
public class CubeUint64 extends IntegerValue {
  /** Creates zero. */
  public CubeUint64() {
    super(ValueType.UINT64, 8, 0);
  }

  /** Creates a value from bits that are read as unsigned. */
  public CubeUint64(long value) {
    super(ValueType.UINT64, 8, value);
  }

  @Override
  public Value clone() {
    return new CubeUint64();
  }
}
