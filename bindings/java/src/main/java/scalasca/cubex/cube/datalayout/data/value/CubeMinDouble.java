package scalasca.cubex.cube.datalayout.data.value;

/** A double that aggregates to the smallest. */
public class CubeMinDouble extends CubeDouble {
  /** Creates the neutral value, {@code Double.MAX_VALUE}. */
  public CubeMinDouble() {
    super(Double.MAX_VALUE);
  }

  /** Creates a value. */
  public CubeMinDouble(double value) {
    super(value);
  }

  @Override
  public String getName() {
    return "MINDOUBLE";
  }

  @Override
  public Value clone() {
    return new CubeMinDouble();
  }

  /** Returns the number, or 0 if this is the neutral value: nothing was measured. */
  @Override
  public double getDouble() {
    return number == Double.MAX_VALUE ? 0 : number;
  }

  @Override
  public void addValue(Value other) {
    number = Math.min(number, ((CubeMinDouble) other).number);
  }

  @Override
  public void subtractValue(Value other) {
    number = Math.max(number, ((CubeMinDouble) other).number);
  }
}
