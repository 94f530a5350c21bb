package scalasca.cubex.cube.errors;

/** A call path is null or belongs to another report. */
public class NotEnumeratedCnodeException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public NotEnumeratedCnodeException(String cause) {
    super("Cnodes enumeration error: " + cause);
  }
}
