package scalasca.cubex.cube;

/** How a metric is distributed. What needs more numbers than there are is NaN. */
public final class Spread {
  /** The region that it is about, or null for a call path. */
  public final Region region;

  /** Who is compared: {@code threads}, {@code processes} or {@code streams}. */
  public final String over;

  /** How many of them have a value. */
  public final int count;

  /** The metric's value for all of them together. */
  public final double total;

  /** The arithmetic mean. */
  public final double mean;

  /** The variance, which divides by one less than the count. */
  public final double variance;

  /** The smallest value. */
  public final double minimum;

  /** The lower quartile, interpolated. */
  public final double lowerQuartile;

  /** The median, interpolated. */
  public final double median;

  /** The upper quartile, interpolated. */
  public final double upperQuartile;

  /** The largest value. */
  public final double maximum;

  /** The maximum divided by the mean. */
  public final double imbalance;

  /** The maximum less the mean. Of a time, it is what perfect balance would save. */
  public final double lost;

  /** The rank of the first that has the minimum, or -1. */
  public final long minimumRank;

  /** Its thread or stream, or -1 for a whole process. */
  public final long minimumThread;

  /** The rank of the first that has the maximum, or -1. Of a time, that is the slowest. */
  public final long maximumRank;

  /** Its thread or stream, or -1 for a whole process. */
  public final long maximumThread;

  Spread(Records records, Axis<Region> regions) {
    region = regions.parent(records.nextInt());
    over = records.nextUtf8();
    count = records.nextInt();
    total = records.nextDouble();
    mean = records.nextDouble();
    variance = records.nextDouble();
    minimum = records.nextDouble();
    lowerQuartile = records.nextDouble();
    median = records.nextDouble();
    upperQuartile = records.nextDouble();
    maximum = records.nextDouble();
    imbalance = records.nextDouble();
    lost = records.nextDouble();
    minimumRank = records.nextLong();
    minimumThread = records.nextLong();
    maximumRank = records.nextLong();
    maximumThread = records.nextLong();
  }
}
