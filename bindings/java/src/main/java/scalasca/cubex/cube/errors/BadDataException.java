package scalasca.cubex.cube.errors;

/** Kept for programs that name it; this library does not throw it. */
public class BadDataException extends BadCubeReportLayoutException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public BadDataException(String cause) {
    super("Bad CUBE report data: " + cause);
  }
}
