package scalasca.cubex.cube.datalayout.data.value;

/** A signed 8-bit integer. Sums are not cut to that width. */
public class CubeInt8 extends IntegerValue {
  /** Creates zero. */
  public CubeInt8() {
    super(ValueType.INT8, 1, 0);
  }

  /** Creates a value. */
  public CubeInt8(byte value) {
    super(ValueType.INT8, 1, value);
  }

  @Override
  public Value clone() {
    return new CubeInt8();
  }
}
