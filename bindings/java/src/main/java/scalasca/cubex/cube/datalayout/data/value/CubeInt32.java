package scalasca.cubex.cube.datalayout.data.value;

/** A signed 32-bit integer. Sums are not cut to that width. */
public class CubeInt32 extends IntegerValue {
  /** Creates zero. */
  public CubeInt32() {
    super(ValueType.INT32, 4, 0);
  }

  /** Creates a value. */
  public CubeInt32(int value) {
    super(ValueType.INT32, 4, value);
  }

  @Override
  public Value clone() {
    return new CubeInt32();
  }
}
