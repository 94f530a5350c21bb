package scalasca.cubex.cube.datalayout.data.value;

/** An unsigned 8-bit integer. Sums are not cut to that width. */
public class CubeUint8 extends IntegerValue {
  /** Creates zero. */
  public CubeUint8() {
    super(ValueType.UINT8, 1, 0);
  }

  /** Creates a value from bits that are read as unsigned. */
  public CubeUint8(byte value) {
    super(ValueType.UINT8, 1, Byte.toUnsignedLong(value));
  }

  @Override
  public Value clone() {
    return new CubeUint8();
  }
}
