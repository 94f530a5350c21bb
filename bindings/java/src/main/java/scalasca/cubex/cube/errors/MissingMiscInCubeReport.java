package scalasca.cubex.cube.errors;

/** Kept for programs that name it; this library does not throw it. */
public class MissingMiscInCubeReport extends BadCubeReportLayoutException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public MissingMiscInCubeReport(String cause) {
    super(cause);
  }
}
