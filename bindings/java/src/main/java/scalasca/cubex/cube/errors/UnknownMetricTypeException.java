package scalasca.cubex.cube.errors;

import scalasca.cubex.cube.MetricType;

/** A metric is neither exclusive nor inclusive. */
public class UnknownMetricTypeException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public UnknownMetricTypeException(MetricType type) {
    super("a metric is EXCLUSIVE or INCLUSIVE, not " + type);
  }
}
