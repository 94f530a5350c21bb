package scalasca.cubex.cube;

import scalasca.cubex.cube.datalayout.data.value.Value;
import scalasca.cubex.cube.errors.NotEnumeratedCnodeException;
import scalasca.cubex.cube.services.ProgressReport;
import scalasca.cubex.cube.services.ProgressReportContext;
import scalasca.cubex.cube.services.ProgressReportInterface;

/** A measured or derived quantity. Its values include those of its child metrics. */
public class Metric extends NamedVertex implements ProgressReportInterface {
  private final String dtype;
  private final String displayName;
  private final String unit;
  private final String url;
  private final String description;

  /** The usual name of the type of the values, of which {@code dtype} may be an alias. */
  private final String valueType;

  private final Table[] tables = new Table[Table.KEYS];
  private ValueCodec codec;
  private final ProgressReport progress = new ProgressReport();

  /** The texts are the dtype, unique name, display name, unit, URL and description. */
  Metric(Place place, String valueType, String... texts) {
    super(place, texts[1]);
    this.valueType = valueType;
    dtype = texts[0];
    displayName = texts[2];
    unit = texts[3];
    url = texts[4];
    description = texts[5];
  }

  /** Returns the unique name. */
  public String getUniqName() {
    return getName();
  }

  /** Returns the name to show. */
  public String getDisplayName() {
    return displayName;
  }

  /** Returns the type of the values as the report spells it, such as {@code FLOAT}. */
  public String getDType() {
    return dtype;
  }

  /** Returns the unit, such as {@code sec}. */
  public String getUOM() {
    return unit;
  }

  /** Returns where the metric is documented. A leading {@code @mirror@} stands for any mirror. */
  public String getUrl() {
    return url;
  }

  /** Returns what the metric measures. */
  public String getDescription() {
    return description;
  }

  /** Returns the value of a call path over all locations. */
  public Value get_sev(Cnode cnode, CubeCalculationFlavour flavour)
      throws NotEnumeratedCnodeException {
    return table(Table.CALL_TOTALS | fieldsKey(flavour)).value(rowOf(cnode), 0);
  }

  /** Returns the value of a call path on a location, whose flavour makes no difference. */
  public Value get_sev(
      Cnode cnode,
      CubeCalculationFlavour flavour,
      Location location,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return table(fieldsKey(flavour)).value(rowOf(cnode), owner.columnOf(location));
  }

  /** Returns the value of a call path on a group. */
  public Value get_sev(
      Cnode cnode,
      CubeCalculationFlavour flavour,
      LocationGroup group,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return systemValue(fieldsKey(flavour), cnode, owner.columnOf(group), systemFlavour);
  }

  /** Returns the value of a call path on a system tree node. */
  public Value get_sev(
      Cnode cnode,
      CubeCalculationFlavour flavour,
      SystemTreeNode node,
      CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    return systemValue(fieldsKey(flavour), cnode, owner.columnOf(node), systemFlavour);
  }

  /** Replaces a <em>stored</em> number, in memory only. */
  public void set_sev(Cnode cnode, Location location, String number)
      throws NotEnumeratedCnodeException {
    owner.store(index, rowOf(cnode), owner.columnOf(location), codec().parse(number));
  }

  @Override
  public double getProgress() {
    return progress.getProgress();
  }

  @Override
  public String getProgressMessage() {
    return progress.getProgressMessage();
  }

  @Override
  public void setActiveProgressReportContext(ProgressReportContext context) {
    progress.setActiveProgressReportContext(context);
  }

  /** Only locations hold values, so the exclusive value of a node or group is neutral. */
  Value systemValue(int key, Cnode cnode, int column, CubeCalculationFlavour systemFlavour)
      throws NotEnumeratedCnodeException {
    int row = rowOf(cnode);
    return systemFlavour == CubeCalculationFlavour.EXCLUSIVE
        ? codec().neutral()
        : table(Table.CALLS_BY_SYSTEM | key).value(row, column);
  }

  final int rowOf(Cnode cnode) throws NotEnumeratedCnodeException {
    if (cnode == null || cnode.owner != owner) {
      throw foreignCnode();
    }
    return cnode.index;
  }

  private NotEnumeratedCnodeException foreignCnode() {
    return new NotEnumeratedCnodeException("the call path is not one of " + owner.name);
  }

  /** The flags of the table that has one number per cell for these flavours. */
  final int key(CubeCalculationFlavour metricFlavour, CubeCalculationFlavour callFlavour) {
    boolean withCallees =
        callFlavour == CubeCalculationFlavour.UNKNOWN
            ? this instanceof InclusiveMetric
            : callFlavour == CubeCalculationFlavour.INCLUSIVE;
    return (withCallees ? Table.WITH_CALLEES : 0)
        | (metricFlavour == CubeCalculationFlavour.EXCLUSIVE ? Table.WITHOUT_CHILD_METRICS : 0);
  }

  /** The flags of the table that has whole values for these flavours. */
  final int fieldsKey(CubeCalculationFlavour metricFlavour, CubeCalculationFlavour callFlavour) {
    return key(metricFlavour, callFlavour) | (codec().needsFields() ? Table.WITH_FIELDS : 0);
  }

  private int fieldsKey(CubeCalculationFlavour callFlavour) {
    return fieldsKey(CubeCalculationFlavour.INCLUSIVE, callFlavour);
  }

  final Table table(int key) {
    Table table = tables[key];
    return table != null ? table : createTable(key);
  }

  private Table createTable(int key) {
    synchronized (owner) {
      if (tables[key] == null) {
        tables[key] = owner.register(new Table(this, key));
      }
      return tables[key];
    }
  }

  final void forget(int key) {
    tables[key] = null;
  }

  final ValueCodec codec() {
    ValueCodec known = codec;
    if (known == null) {
      known = new ValueCodec(valueType);
      codec = known;
    }
    return known;
  }
}
