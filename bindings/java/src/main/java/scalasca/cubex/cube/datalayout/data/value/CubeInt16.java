package scalasca.cubex.cube.datalayout.data.value;

/** A signed 16-bit integer. Sums are not cut to that width. */
public class CubeInt16 extends IntegerValue {
  /** Creates zero. */
  public CubeInt16() {
    super(ValueType.INT16, 2, 0);
  }

  /** Creates a value. */
  public CubeInt16(short value) {
    super(ValueType.INT16, 2, value);
  }

  @Override
  public Value clone() {
    return new CubeInt16();
  }
}
