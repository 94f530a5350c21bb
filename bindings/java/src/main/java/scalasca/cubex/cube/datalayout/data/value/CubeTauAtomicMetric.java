package scalasca.cubex.cube.datalayout.data.value;

/** The statistics of a series of samples. As one number it is their mean. */
public class CubeTauAtomicMetric extends Value {
  private long count;
  private double min;
  private double max;
  private double sum;
  private double squares;

  /** Creates the statistics of no samples. */
  public CubeTauAtomicMetric() {
    this(0, Double.MAX_VALUE, -Double.MAX_VALUE, 0, 0);
  }

  /** Creates a value; {@code n} is read as unsigned. */
  public CubeTauAtomicMetric(int n, double min, double max, double sum, double sum2) {
    this(Integer.toUnsignedLong(n), min, max, sum, sum2);
  }

  /** Creates a value whose count may exceed 32 bits, as that of an aggregate can. */
  public CubeTauAtomicMetric(long n, double min, double max, double sum, double sum2) {
    this.count = n;
    this.min = min;
    this.max = max;
    this.sum = sum;
    this.squares = sum2;
  }

  /** Returns the number of samples. */
  public double getN() {
    return count;
  }

  /** Returns the smallest sample. */
  public double getMin() {
    return min;
  }

  /** Returns the largest sample. */
  public double getMax() {
    return max;
  }

  /** Returns the sum of the samples. */
  public double getSum() {
    return sum;
  }

  /** Returns the sum of their squares. */
  public double getSum2() {
    return squares;
  }

  /** Returns the mean, or 0 without samples. */
  public double getAvg() {
    return count == 0 ? 0 : sum / count;
  }

  /** Returns the <em>standard deviation</em> of the population, or 0 without samples. */
  public double getVar() {
    return count == 0 ? 0 : Math.sqrt(Math.max(0, squares - sum * sum / count) / count);
  }

  @Override
  public String getName() {
    return "TAU_ATOMIC";
  }

  @Override
  public int size() {
    return Integer.BYTES + 4 * Double.BYTES;
  }

  @Override
  public double getDouble() {
    return getAvg();
  }

  @Override
  public String toString() {
    return "(" + count + ", " + min + ", " + max + "):" + getAvg() + ", " + getVar();
  }

  @Override
  public Value clone() {
    return new CubeTauAtomicMetric();
  }

  @Override
  public Value copy() {
    return new CubeTauAtomicMetric(count, min, max, sum, squares);
  }

  @Override
  public void addValue(Value other) {
    CubeTauAtomicMetric added = combine(other, 1);
    min = Math.min(min, added.min);
    max = Math.max(max, added.max);
  }

  @Override
  public void subtractValue(Value other) {
    CubeTauAtomicMetric taken = combine(other, -1);
    min = Math.max(min, taken.min);
    max = Math.min(max, taken.max);
  }

  private CubeTauAtomicMetric combine(Value other, int sign) {
    CubeTauAtomicMetric samples = (CubeTauAtomicMetric) other;
    count += sign * samples.count;
    sum += sign * samples.sum;
    squares += sign * samples.squares;
    return samples;
  }

  /** Becomes the statistics of this one sample. */
  @Override
  public void setValue(double value) {
    count = 1;
    min = value;
    max = value;
    sum = value;
    squares = value * value;
  }
}
