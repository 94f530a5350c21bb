package scalasca.cubex.cube.datalayout.data.value;

/** A complex number. As one number it is its real part. */
public class CubeComplex extends Value {
  private double re;
  private double im;

  /** Creates zero. */
  public CubeComplex() {}

  /** Creates a value. */
  public CubeComplex(double re, double im) {
    this.re = re;
    this.im = im;
  }

  /** Returns the real part. */
  public double getRe() {
    return re;
  }

  /** Returns the imaginary part. */
  public double getIm() {
    return im;
  }

  @Override
  public String getName() {
    return "Complex";
  }

  @Override
  public int size() {
    return 2 * Double.BYTES;
  }

  @Override
  public double getDouble() {
    return re;
  }

  @Override
  public String toString() {
    return re + " + i" + im;
  }

  @Override
  public Value clone() {
    return new CubeComplex();
  }

  @Override
  public Value copy() {
    return new CubeComplex(re, im);
  }

  @Override
  public void addValue(Value other) {
    re += ((CubeComplex) other).re;
    im += ((CubeComplex) other).im;
  }

  @Override
  public void subtractValue(Value other) {
    re -= ((CubeComplex) other).re;
    im -= ((CubeComplex) other).im;
  }

  @Override
  public void setValue(double value) {
    re = value;
    im = 0;
  }
}
