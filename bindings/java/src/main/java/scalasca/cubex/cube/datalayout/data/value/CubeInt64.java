package scalasca.cubex.cube.datalayout.data.value;

/** A signed 64-bit integer. Sums are not cut to that width. */
public class CubeInt64 extends IntegerValue {
  /** Creates zero. */
  public CubeInt64() {
    super(ValueType.INT64, 8, 0);
  }

  /** Creates a value. */
  public CubeInt64(long value) {
    super(ValueType.INT64, 8, value);
  }

  @Override
  public Value clone() {
    return new CubeInt64();
  }
}
