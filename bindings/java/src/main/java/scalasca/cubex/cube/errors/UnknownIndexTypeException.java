package scalasca.cubex.cube.errors;

import scalasca.cubex.cube.datalayout.index.IndexType;

/** Kept for programs that name it; this library does not throw it. */
public class UnknownIndexTypeException extends BadCubeReportLayoutException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public UnknownIndexTypeException(IndexType type) {
    super("unknown index type " + type);
  }
}
