package scalasca.cubex.cube.errors;

/** Kept for programs that name it; this library does not throw it. */
public class MissingRowException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public MissingRowException(int row) {
    super("row " + row + " is missing");
  }
}
