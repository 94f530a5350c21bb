package scalasca.cubex.cube.datalayout.data.value;

import java.util.Vector;

/** The types of values that have a class. */
public enum ValueType {
  UNKNOWN,
  UINT8,
  INT8,
  UINT16,
  INT16,
  UINT32,
  INT32,
  UINT64,
  INT64,
  DOUBLE,
  MINDOUBLE,
  MAXDOUBLE,
  TAU_ATOMIC_METRIC,
  COMPLEX,
  HISTOGRAM;

  private static final String HISTOGRAM_WITH_BINS = "(?i)HISTOGRAM\\(\\d+\\)";

  /** Returns the name of the type in a report. */
  @Override
  public String toString() {
    return this == TAU_ATOMIC_METRIC ? "TAU_ATOMIC" : name();
  }

  /** Returns whether a value has several fields. */
  public boolean isMultiValued() {
    return this == TAU_ATOMIC_METRIC || this == COMPLEX || this == HISTOGRAM;
  }

  /** Returns whether the type's name carries parameters. */
  public boolean isParametrized() {
    return this == HISTOGRAM;
  }

  /** Returns the type that a metric's {@code dtype} names in any letter case, or UNKNOWN. */
  public static ValueType getValueType(String name) {
    for (ValueType type : values()) {
      if (!type.isParametrized() && name.equalsIgnoreCase(type.toString())) {
        return type;
      }
    }
    if ("INTEGER".equalsIgnoreCase(name)) {
      return UINT64;
    }
    if ("FLOAT".equalsIgnoreCase(name)) {
      return DOUBLE;
    }
    return name.matches(HISTOGRAM_WITH_BINS) ? HISTOGRAM : UNKNOWN;
  }

  /** Returns the parameters in a {@code dtype}: the bin count of a histogram, or none. */
  public static Vector<Double> getValueParameters(String name) {
    Vector<Double> parameters = new Vector<>();
    if (getValueType(name).isParametrized()) {
      parameters.add(Double.valueOf(name.substring(name.indexOf('(') + 1, name.length() - 1)));
    }
    return parameters;
  }
}
