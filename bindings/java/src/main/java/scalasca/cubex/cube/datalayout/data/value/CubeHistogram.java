package scalasca.cubex.cube.datalayout.data.value;

import java.util.Vector;
import scalasca.cubex.cube.errors.WrongNumberOfValueParametersException;

/** The counts of a histogram's bins. As one number it is their sum. */
public class CubeHistogram extends Value {
  private double[] bins;

  /** Creates a histogram without bins. */
  public CubeHistogram() {
    this(0);
  }

  /** Creates a histogram of empty bins. */
  public CubeHistogram(int bins) {
    this.bins = new double[bins];
  }

  /** Creates a histogram with these counts. */
  public CubeHistogram(Vector<CubeDouble> counts) {
    bins = counts.stream().mapToDouble(Value::getDouble).toArray();
  }

  /** Returns the number of bins. */
  public double getN() {
    return bins.length;
  }

  @Override
  public String getName() {
    return "HISTOGRAM";
  }

  @Override
  public int size() {
    return (2 + bins.length) * Double.BYTES;
  }

  @Override
  public double getDouble() {
    double sum = 0;
    for (double count : bins) {
      sum += count;
    }
    return sum;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("(");
    for (double count : bins) {
      text.append(count).append(' ');
    }
    return text.append(')').toString();
  }

  @Override
  public Value clone() {
    return new CubeHistogram(bins.length);
  }

  @Override
  public Value copy() {
    Value copy = clone();
    copy.addValue(this);
    return copy;
  }

  /** Adds bin by bin. */
  @Override
  public void addValue(Value other) {
    combine((CubeHistogram) other, 1);
  }

  /** Subtracts bin by bin. */
  @Override
  public void subtractValue(Value other) {
    combine((CubeHistogram) other, -1);
  }

  private void combine(CubeHistogram other, int sign) {
    if (other.bins.length != bins.length) {
      throw new IllegalArgumentException("the histograms differ in their number of bins");
    }
    for (int bin = 0; bin < bins.length; bin++) {
      bins[bin] += sign * other.bins[bin];
    }
  }

  /** Throws {@link UnsupportedOperationException}: one number makes no histogram. */
  @Override
  public void setValue(double value) {
    throw new UnsupportedOperationException("one number makes no histogram");
  }

  /** Sets the number of bins, and empties them. */
  @Override
  public void setValueParameters(Vector<Double> parameters)
      throws WrongNumberOfValueParametersException {
    if (parameters.size() != 1) {
      throw new WrongNumberOfValueParametersException(parameters.size(), 1, getName());
    }
    bins = new double[parameters.get(0).intValue()];
  }
}
