package scalasca.cubex.cube;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import scalasca.cubex.cube.errors.NotEnumeratedCnodeException;

/**
 * Statistics, imbalance, callers and efficiencies of a report, in which an OpenMP task counts once.
 *
 * <p>A metric includes its child metrics. A series of runs gives a {@link
 * scalasca.cubex.cube.errors.ReportReadException}, and a report to which entities were added an
 * {@link UnsupportedOperationException}.
 */
public final class Analysis {
  // The native library has the same kinds in analyses.rs.
  private static final int STATISTICS = 0;
  private static final int IMBALANCE = 1;
  private static final int CALLERS = 2;
  private static final int EFFICIENCIES = 3;
  private static final int NONE = -1;

  private final Cube cube;

  /** Analyses whatever report this object has open. */
  public Analysis(Cube cube) {
    this.cube = cube;
  }

  /**
   * Returns the statistics of a call path: over threads if a worker thread has been there, and else
   * over processes. Accelerator streams come apart, so there are one or two.
   */
  public List<Spread> statistics(Metric metric, Cnode cnode, CubeCalculationFlavour callFlavour)
      throws NotEnumeratedCnodeException {
    int row = cube.own(metric).rowOf(cnode);
    return list(ask(STATISTICS, metric, row, NONE, callFlavour), Spread::new);
  }

  /** Returns the same for a region, wherever it is called. */
  public List<Spread> statistics(Metric metric, Region region, CubeCalculationFlavour callFlavour) {
    return list(ask(STATISTICS, metric, NONE, indexOf(region), callFlavour), Spread::new);
  }

  /** Returns the statistics of each called region's exclusive value, by falling {@code lost}. */
  public List<Spread> imbalance(Metric metric) {
    return list(ask(IMBALANCE, metric, NONE, NONE, CubeCalculationFlavour.EXCLUSIVE), Spread::new);
  }

  /**
   * Returns who calls a region, and then what it calls: two trees in pre-order, the largest values
   * first. Each is cut off after 1,000 links or 32 calls. A recursion counts at its outermost call.
   */
  public List<Link> callers(Metric metric, Region region) {
    int index = indexOf(region);
    return list(ask(CALLERS, metric, NONE, index, CubeCalculationFlavour.INCLUSIVE), Link::new);
  }

  /**
   * Returns the POP efficiencies of the program, and quantities such as {@code runtime}. One for
   * which the report lacks the data is NaN.
   */
  public Map<String, Double> efficiencies() {
    return figures(NONE);
  }

  /** Returns the same for the calls of a region, with all below them. */
  public Map<String, Double> efficiencies(Region region) {
    return figures(indexOf(region));
  }

  private Map<String, Double> figures(int region) {
    Records records = cube.contents.report().conclude(EFFICIENCIES, NONE, NONE, region, 0);
    Map<String, Double> figures = new LinkedHashMap<>();
    for (int left = records.nextInt(); left > 0; left--) {
      figures.put(records.nextUtf8(), records.nextDouble());
    }
    return figures;
  }

  private int indexOf(Region region) {
    if (region == null || region.owner != cube.contents) {
      throw new IllegalArgumentException("the region is null, or belongs to another report");
    }
    return region.index;
  }

  private Records ask(
      int kind, Metric metric, int cnode, int region, CubeCalculationFlavour callFlavour) {
    int flags = cube.own(metric).key(CubeCalculationFlavour.INCLUSIVE, callFlavour);
    return cube.contents.report().conclude(kind, metric.index, cnode, region, flags);
  }

  private <T> List<T> list(Records records, BiFunction<Records, Axis<Region>, T> read) {
    Axis<Region> regions = cube.contents.withProgram().regions;
    List<T> rows = new ArrayList<>();
    for (int left = records.nextInt(); left > 0; left--) {
      rows.add(read.apply(records, regions));
    }
    return rows;
  }
}
