package scalasca.cubex.cube.errors;

/** The file is no report, or its definitions are malformed. */
public class BadSyntaxException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public BadSyntaxException(String cause) {
    super("Bad CUBE Meta data syntax: " + cause);
  }
}
