package scalasca.cubex.cube.errors;

/** Kept for programs that name it; this library does not throw it. */
public class IDOutOfBoundsException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public IDOutOfBoundsException(int id, int bound, String what) {
    super(what + " id " + id + " is outside [0, " + bound + "]");
  }
}
