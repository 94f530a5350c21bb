package scalasca.cubex.cube.datalayout.data.value;

/** A double. */
public class CubeDouble extends Value {
  double number;

  /** Creates zero. */
  public CubeDouble() {}

  /** Creates a value. */
  public CubeDouble(double value) {
    number = value;
  }

  @Override
  public String getName() {
    return "DOUBLE";
  }

  @Override
  public int size() {
    return Double.BYTES;
  }

  @Override
  public double getDouble() {
    return number;
  }

  @Override
  public String toString() {
    return Double.toString(number);
  }

  @Override
  public Value clone() {
    return new CubeDouble();
  }

  @Override
  public Value copy() {
    Value copy = clone();
    copy.setValue(number);
    return copy;
  }

  @Override
  public void addValue(Value other) {
    number += ((CubeDouble) other).number;
  }

  @Override
  public void subtractValue(Value other) {
    number -= ((CubeDouble) other).number;
  }

  @Override
  public void setValue(double value) {
    number = value;
  }
}
