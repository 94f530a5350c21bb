package scalasca.cubex.cube;

/** Whether a metric's stored values include those of the callees. */
public enum MetricType {
  UNKNOWN,
  EXCLUSIVE,
  INCLUSIVE;

  /** Returns the type of this name in any letter case. No name means EXCLUSIVE. */
  public static MetricType getMetricType(String name) {
    if (name == null || name.isEmpty() || "EXCLUSIVE".equalsIgnoreCase(name)) {
      return EXCLUSIVE;
    }
    return "INCLUSIVE".equalsIgnoreCase(name) ? INCLUSIVE : UNKNOWN;
  }
}
