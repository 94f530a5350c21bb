package scalasca.cubex.cube.datalayout.data.value;

/** An unsigned 16-bit integer. Sums are not cut to that width. */
public class CubeUint16 extends IntegerValue {
  /** Creates zero. */
  public CubeUint16() {
    super(ValueType.UINT16, 2, 0);
  }

  /** Creates a value from bits that are read as unsigned. */
  public CubeUint16(short value) {
    super(ValueType.UINT16, 2, Short.toUnsignedLong(value));
  }

  @Override
  public Value clone() {
    return new CubeUint16();
  }
}
