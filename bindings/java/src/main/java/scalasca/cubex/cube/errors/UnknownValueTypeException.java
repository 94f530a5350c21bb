package scalasca.cubex.cube.errors;

import scalasca.cubex.cube.datalayout.data.value.ValueType;

/** There is no class for a value type. */
public class UnknownValueTypeException extends BadCubeReportLayoutException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public UnknownValueTypeException(ValueType type) {
    super("unsupported value type " + type);
  }
}
