package scalasca.cubex.cube.datalayout.data.value;

/** An unsigned 32-bit integer. Sums are not cut to that width. */
public class CubeUint32 extends IntegerValue {
  /** Creates zero. */
  public CubeUint32() {
    super(ValueType.UINT32, 4, 0);
  }

  /** Creates a value from bits that are read as unsigned. */
  public CubeUint32(int value) {
    super(ValueType.UINT32, 4, Integer.toUnsignedLong(value));
  }

  @Override
  public Value clone() {
    return new CubeUint32();
  }
}
