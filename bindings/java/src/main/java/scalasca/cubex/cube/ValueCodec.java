package scalasca.cubex.cube;

import java.math.BigDecimal;
import java.util.Vector;
import scalasca.cubex.cube.datalayout.data.value.CubeComplex;
import scalasca.cubex.cube.datalayout.data.value.CubeDouble;
import scalasca.cubex.cube.datalayout.data.value.CubeHistogram;
import scalasca.cubex.cube.datalayout.data.value.CubeTauAtomicMetric;
import scalasca.cubex.cube.datalayout.data.value.Value;
import scalasca.cubex.cube.datalayout.data.value.ValueType;
import scalasca.cubex.cube.errors.BadCubeReportLayoutException;
import scalasca.cubex.cube.errors.UnknownValueTypeException;

/** Converts between the 64-bit words of a cell and a {@link Value}. */
final class ValueCodec {
  /** A histogram's minimum and maximum come before its bins. */
  private static final int HISTOGRAM_BOUNDS = 2;

  private final ValueType type;
  private final Value neutral;
  private final boolean isInteger;

  /** The words of a cell. */
  final int fields;

  /** A type that has no class, such as RATE, is read as a double. */
  ValueCodec(String typeName) {
    ValueType named = ValueType.getValueType(typeName);
    type = named == ValueType.UNKNOWN ? ValueType.DOUBLE : named;
    isInteger = type.name().contains("INT");
    try {
      neutral = Value.getValue(type);
      neutral.setValueParameters(ValueType.getValueParameters(typeName));
    } catch (BadCubeReportLayoutException e) {
      throw new IllegalStateException(e);
    }
    fields = (neutral.size() + Long.BYTES - 1) / Long.BYTES;
  }

  /** Returns the name of the type that a dtype has in a file, where INTEGER is signed. */
  static String usualName(String dtype) throws UnknownValueTypeException {
    ValueType type =
        "INTEGER".equalsIgnoreCase(dtype) ? ValueType.INT64 : ValueType.getValueType(dtype);
    if (type == ValueType.UNKNOWN) {
      throw new UnknownValueTypeException(type);
    }
    return type.isParametrized() ? dtype : type.toString();
  }

  /** Whether a value is more than the double that {@code get_sev} gives. */
  boolean needsFields() {
    return type != ValueType.DOUBLE;
  }

  Value neutral() {
    return neutral.clone();
  }

  Value decode(long[] words, int at) {
    switch (type) {
      case TAU_ATOMIC_METRIC:
        return new CubeTauAtomicMetric(
            (long) real(words, at),
            real(words, at + 1),
            real(words, at + 2),
            real(words, at + 3),
            real(words, at + 4));
      case COMPLEX:
        return new CubeComplex(real(words, at), real(words, at + 1));
      case HISTOGRAM:
        Vector<CubeDouble> bins = new Vector<>();
        for (int field = HISTOGRAM_BOUNDS; field < fields; field++) {
          bins.add(new CubeDouble(real(words, at + field)));
        }
        return new CubeHistogram(bins);
      default:
        Value value = neutral();
        if (isInteger) {
          value.setValue(words[at]);
        } else {
          value.setValue(real(words, at));
        }
        return value;
    }
  }

  private static double real(long[] words, int at) {
    return Double.longBitsToDouble(words[at]);
  }

  /** Returns the word for the number in a text. An integer type drops the fraction. */
  long parse(String text) {
    if (!isInteger) {
      return Double.doubleToRawLongBits(Double.parseDouble(text));
    }
    BigDecimal number = new BigDecimal(text.trim());
    boolean isUnsigned = type.name().startsWith("U");
    double limit = isUnsigned ? 0x1p64 : 0x1p63;
    if (Math.abs(number.doubleValue()) > limit || isUnsigned && number.signum() < 0) {
      throw new NumberFormatException(text + " does not fit " + type);
    }
    return number.longValue();
  }
}
