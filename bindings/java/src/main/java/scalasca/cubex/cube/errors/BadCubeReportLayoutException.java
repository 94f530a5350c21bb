package scalasca.cubex.cube.errors;

/** The archive, an index or a data member is cut off or inconsistent. */
public class BadCubeReportLayoutException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public BadCubeReportLayoutException(String cause) {
    super("Bad CUBE report layout: " + cause);
  }
}
