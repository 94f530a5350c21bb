package scalasca.cubex.cube.errors;

/** A value type has too many or too few parameters. */
public class WrongNumberOfValueParametersException extends BadCubeReportLayoutException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception. */
  public WrongNumberOfValueParametersException(int given, int expected, String type) {
    super(type + " takes " + expected + " parameters, not " + given);
  }
}
