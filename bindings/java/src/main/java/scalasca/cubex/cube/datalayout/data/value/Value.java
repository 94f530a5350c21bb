package scalasca.cubex.cube.datalayout.data.value;

import java.util.Vector;
import scalasca.cubex.cube.errors.UnknownValueTypeException;
import scalasca.cubex.cube.errors.WrongNumberOfValueParametersException;

/** One value of a metric. It is the caller's own: changing it does not change the report. */
public abstract class Value {
  /** Creates a value. */
  public Value() {}

  /** Returns the neutral value of a type. */
  public static Value getValue(ValueType type) throws UnknownValueTypeException {
    switch (type) {
      case UINT8:
        return new CubeUint8();
      case INT8:
        return new CubeInt8();
      case UINT16:
        return new CubeUint16();
      case INT16:
        return new CubeInt16();
      case UINT32:
        return new CubeUint32();
      case INT32:
        return new CubeInt32();
      case UINT64:
        return new CubeUint64();
      case INT64:
        return new CubeInt64();
      case DOUBLE:
        return new CubeDouble();
      case MINDOUBLE:
        return new CubeMinDouble();
      case MAXDOUBLE:
        return new CubeMaxDouble();
      case TAU_ATOMIC_METRIC:
        return new CubeTauAtomicMetric();
      case COMPLEX:
        return new CubeComplex();
      case HISTOGRAM:
        return new CubeHistogram();
      default:
        throw new UnknownValueTypeException(type);
    }
  }

  /** Returns the name of the type. */
  public String getName() {
    return ValueType.UNKNOWN.toString();
  }

  /** Returns the bytes that the value takes on disk. */
  public abstract int size();

  /** Returns the value as one number. */
  public abstract double getDouble();

  /**
   * Returns the <em>neutral</em> value of the same type. For the same contents, use {@link #copy}.
   */
  @Override
  public abstract Value clone();

  /** Returns a value of the same type and contents. */
  public abstract Value copy();

  @Override
  public abstract String toString();

  /** Aggregates another value of the same type into this one. */
  public abstract void addValue(Value other);

  /** Takes another value of the same type out of this one. */
  public abstract void subtractValue(Value other);

  /** Replaces the contents with the number in a text. */
  public void setValue(String text) {
    setValue(Double.parseDouble(text));
  }

  /** Replaces the contents. */
  public void setValue(byte value) {
    setValue((long) value);
  }

  /** Replaces the contents. */
  public void setValue(short value) {
    setValue((long) value);
  }

  /** Replaces the contents. */
  public void setValue(int value) {
    setValue((long) value);
  }

  /** Replaces the contents. */
  public void setValue(long value) {
    setValue((double) value);
  }

  /** Replaces the contents. */
  public abstract void setValue(double value);

  /** Sets the parameters of the type. */
  public void setValueParameters(Vector<Double> parameters)
      throws WrongNumberOfValueParametersException {
    // Only a histogram has any.
  }
}
