package scalasca.cubex.cube.errors;

/** A value cannot be read or derived. The message names the file and the cause. */
public class ReportReadException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public ReportReadException(String message) {
    super(message);
  }
}
