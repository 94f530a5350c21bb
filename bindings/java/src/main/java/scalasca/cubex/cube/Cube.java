package scalasca.cubex.cube;

import java.io.FileNotFoundException;
import java.io.IOException;
import javax.swing.filechooser.FileFilter;
import scalasca.cubex.cube.datalayout.data.value.Value;
import scalasca.cubex.cube.errors.BadCubeReportLayoutException;
import scalasca.cubex.cube.errors.BadSyntaxException;
import scalasca.cubex.cube.errors.NotEnumeratedCnodeException;
import scalasca.cubex.cube.errors.ReportReadException;
import scalasca.cubex.cube.services.CubeFileFilter;
import scalasca.cubex.cube.services.ProgressReportContext;

/**
 * A Cube report: values over metrics, call paths and locations.
 *
 * <pre>{@code
 * try (Cube cube = new Cube()) {
 *   cube.openCubeReport("profile.cubex");
 *   double seconds = cube.get_sev(cube.get_met("time"), CubeCalculationFlavour.INCLUSIVE);
 * }
 * }</pre>
 *
 * <p>Values are read when they are asked for, so any method that gives one may throw a {@link
 * ReportReadException}. A metric that is null or not of this report, and a null part of the system,
 * give an {@link IllegalArgumentException}. Many threads may read at once, as long as none changes
 * the report.
 */
public class Cube extends CubeBuilder implements AutoCloseable {
  private volatile boolean loading;

  /** Creates a report with nothing in it. */
  public Cube() {}

  /** Returns a filter that lets a file chooser show reports. */
  public static FileFilter getCubeFilesFilter() {
    return Swing.filter();
  }

  /** Keeps the verifier from loading Swing for programs that have no use for it. */
  private static final class Swing {
    static FileFilter filter() {
      return new CubeFileFilter();
    }
  }

  /**
   * Opens a {@code .cubex} or CUBE3 file. On success, an earlier report of this object is closed.
   *
   * @throws BadSyntaxException if the file is no report or its definitions are malformed
   * @throws BadCubeReportLayoutException if it is empty, cut off or inconsistent
   * @throws FileNotFoundException if it is missing, forbidden or a folder
   */
  public void openCubeReport(String path)
      throws BadSyntaxException, BadCubeReportLayoutException, FileNotFoundException, IOException {
    ProgressReportContext progress = new ProgressReportContext();
    progress.setProgressMessage("Reading " + path);
    progress.setNextStep(1);
    setActiveProgressReportContext(progress);
    loading = true;
    try {
      Contents opened = new Contents(path);
      contents.close();
      contents = opened;
      progress.setAchievedStep();
    } finally {
      loading = false;
    }
  }

  /** Returns whether {@link #openCubeReport} is running. */
  public boolean isLoading() {
    return loading;
  }

  /**
   * Frees the file and the native memory now, and not when the report and all its entities have
   * become garbage. Entities that were fetched stay valid; reading more throws {@link
   * IllegalStateException}.
   */
  @Override
  public void close() {
    contents.close();
  }

  /** Returns the <em>exclusive</em> value of a call path on a location. */
  public double get_sev(Metric metric, Cnode cnode, Location location)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(Table.CALLS_BY_LOCATION)
        .number(metric.rowOf(cnode), metric.owner.columnOf(location));
  }

  /** Returns the <em>exclusive</em> value of a call path on a thread. */
  public double get_sev(Metric metric, Cnode cnode, Thread thread)
      throws NotEnumeratedCnodeException {
    return get_sev(metric, cnode, (Location) thread);
  }

  /** Returns the value of a call path on a location. */
  public double get_sev(
      Metric metric, Cnode cnode, CubeCalculationFlavour callFlavour, Location location)
      throws NotEnumeratedCnodeException {
    return get_sev(
        metric,
        CubeCalculationFlavour.INCLUSIVE,
        cnode,
        callFlavour,
        location,
        CubeCalculationFlavour.INCLUSIVE);
  }

  /** Returns the value of a call path on a thread. */
  public double get_sev(
      Metric metric, Cnode cnode, CubeCalculationFlavour callFlavour, Thread thread)
      throws NotEnumeratedCnodeException {
    return get_sev(metric, cnode, callFlavour, (Location) thread);
  }

  /** Returns the value of the whole program over all locations. */
  public double get_sev(Metric metric, CubeCalculationFlavour metricFlavour)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, metricFlavour).getDouble();
  }

  /** Returns the value of a call path over all locations. */
  public double get_sev(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(Table.CALL_TOTALS | metric.key(metricFlavour, callFlavour))
        .number(metric.rowOf(cnode), 0);
  }

  /** Returns the value of a call path on a system tree node. */
  public double get_sev(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      SystemTreeNode node,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, metricFlavour, cnode, callFlavour, node, systemFlavour).getDouble();
  }

  /** Returns the value of a call path on a location group. */
  public double get_sev(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      LocationGroup group,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, metricFlavour, cnode, callFlavour, group, systemFlavour).getDouble();
  }

  /** Returns the value of a call path on a location, whose flavour makes no difference. */
  public double get_sev(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      Location location,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(metric.key(metricFlavour, callFlavour))
        .number(metric.rowOf(cnode), metric.owner.columnOf(location));
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(Metric metric, Cnode cnode, Location location)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, cnode, CubeCalculationFlavour.EXCLUSIVE, location);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(Metric metric, Cnode cnode, Thread thread)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, cnode, (Location) thread);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric, Cnode cnode, CubeCalculationFlavour callFlavour, Location location)
      throws NotEnumeratedCnodeException {
    return own(metric).get_sev(cnode, callFlavour, location, CubeCalculationFlavour.INCLUSIVE);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric, Cnode cnode, CubeCalculationFlavour callFlavour, Thread thread)
      throws NotEnumeratedCnodeException {
    return get_sev_adv(metric, cnode, callFlavour, (Location) thread);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(Metric metric, CubeCalculationFlavour metricFlavour)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(
            Table.PROGRAM_TOTAL | metric.fieldsKey(metricFlavour, CubeCalculationFlavour.INCLUSIVE))
        .value(0, 0);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(Table.CALL_TOTALS | metric.fieldsKey(metricFlavour, callFlavour))
        .value(metric.rowOf(cnode), 0);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      SystemTreeNode node,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    int key = own(metric).fieldsKey(metricFlavour, callFlavour);
    return metric.systemValue(key, cnode, metric.owner.columnOf(node), systemFlavour);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      LocationGroup group,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    int key = own(metric).fieldsKey(metricFlavour, callFlavour);
    return metric.systemValue(key, cnode, metric.owner.columnOf(group), systemFlavour);
  }

  /** Like the {@code get_sev} with these parameters, but returns all fields of the value. */
  public Value get_sev_adv(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour,
      Location location,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return own(metric)
        .table(metric.fieldsKey(metricFlavour, callFlavour))
        .value(metric.rowOf(cnode), metric.owner.columnOf(location));
  }

  /**
   * Returns a call path's value on each location, by id.
   *
   * <p>Unlike {@code get_sev}, this method and the two profiles count an OpenMP task once, and give
   * NaN for a minimum or maximum without a visit, and for a metric that was not computed.
   */
  public double[] get_sev_row(
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      Cnode cnode,
      CubeCalculationFlavour callFlavour)
      throws NotEnumeratedCnodeException {
    Table table = interpreted(Table.CALLS_BY_LOCATION, metric, metricFlavour, callFlavour);
    return metric.owner.locations.orderById(table.row(metric.rowOf(cnode)));
  }

  /**
   * Returns each call path's value over all locations, by id. The subtree {@code TASKS} breaks down
   * time that the program's tree has too, and is no part of its parent's.
   *
   * @throws ReportReadException for a series, whose runs are never added up
   */
  public double[] get_call_profile(
      Metric metric, CubeCalculationFlavour metricFlavour, CubeCalculationFlavour callFlavour) {
    Table table = interpreted(Table.CALL_TOTALS, metric, metricFlavour, callFlavour);
    return metric.owner.cnodes.orderById(table.firstColumn());
  }

  /**
   * Returns each region's value over all locations, by id. Inclusive, a recursion counts at its
   * outermost call only.
   *
   * @throws ReportReadException for a series, whose runs are never added up
   */
  public double[] get_flat_profile(
      Metric metric, CubeCalculationFlavour metricFlavour, CubeCalculationFlavour callFlavour) {
    Table table = interpreted(Table.REGION_TOTALS, metric, metricFlavour, callFlavour);
    return metric.owner.regions.orderById(table.firstColumn());
  }

  private Table interpreted(
      int shape,
      Metric metric,
      CubeCalculationFlavour metricFlavour,
      CubeCalculationFlavour callFlavour) {
    return own(metric).table(shape | Table.INTERPRETED | metric.key(metricFlavour, callFlavour));
  }

  /** Replaces a <em>stored</em> number, in memory only. */
  public void set_sev(Metric metric, Cnode cnode, Location location, String number)
      throws NotEnumeratedCnodeException {
    own(metric).set_sev(cnode, location, number);
  }

  /** Replaces a <em>stored</em> number, in memory only. */
  public void set_sev(Metric metric, Cnode cnode, Thread thread, String number)
      throws NotEnumeratedCnodeException {
    own(metric).set_sev(cnode, thread, number);
  }

  Metric own(Metric metric) {
    if (metric == null || metric.owner != contents) {
      throw foreignMetric(metric);
    }
    return metric;
  }

  private static IllegalArgumentException foreignMetric(Metric metric) {
    return new IllegalArgumentException(
        metric == null
            ? "the metric is null"
            : "the metric '" + metric.getUniqName() + "' belongs to another report");
  }
}
