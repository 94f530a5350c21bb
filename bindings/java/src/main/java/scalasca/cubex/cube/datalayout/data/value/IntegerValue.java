package scalasca.cubex.cube.datalayout.data.value;

import java.math.BigDecimal;

/** An integer of any width and sign, held in 64 bits. */
abstract class IntegerValue extends Value {
  private final ValueType type;
  private final int bytes;
  private long bits;

  IntegerValue(ValueType type, int bytes, long bits) {
    this.type = type;
    this.bytes = bytes;
    this.bits = bits;
  }

  private boolean exceedsLong() {
    return bits < 0 && type == ValueType.UINT64;
  }

  @Override
  public String getName() {
    return type.toString();
  }

  @Override
  public int size() {
    return bytes;
  }

  @Override
  public double getDouble() {
    return exceedsLong() ? Double.parseDouble(toString()) : bits;
  }

  @Override
  public String toString() {
    return exceedsLong() ? Long.toUnsignedString(bits) : Long.toString(bits);
  }

  @Override
  public Value copy() {
    Value copy = clone();
    copy.setValue(bits);
    return copy;
  }

  @Override
  public void addValue(Value other) {
    bits += getClass().cast(other).bitsOf();
  }

  /** Subtracts. A UINT64 stops at 0, as exclusive values do. */
  @Override
  public void subtractValue(Value other) {
    long taken = getClass().cast(other).bitsOf();
    bits = type == ValueType.UINT64 && Long.compareUnsigned(bits, taken) < 0 ? 0 : bits - taken;
  }

  long bitsOf() {
    return bits;
  }

  @Override
  public void setValue(String text) {
    bits = new BigDecimal(text.trim()).longValue();
  }

  @Override
  public void setValue(long value) {
    bits = value;
  }

  @Override
  public void setValue(double value) {
    bits = (long) value;
  }
}
