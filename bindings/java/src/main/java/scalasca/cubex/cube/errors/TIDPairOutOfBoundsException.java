package scalasca.cubex.cube.errors;

/** Kept for programs that name it; this library does not throw it. */
public class TIDPairOutOfBoundsException extends IDOutOfBoundsException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public TIDPairOutOfBoundsException(int id, int bound) {
    super(id, bound, "location");
  }
}
