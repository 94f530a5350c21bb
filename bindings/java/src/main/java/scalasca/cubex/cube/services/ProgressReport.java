package scalasca.cubex.cube.services;

/** Reports the progress of its active context. */
public class ProgressReport implements ProgressReportInterface {
  private volatile ProgressReportContext context = new ProgressReportContext();

  /** Creates a report of no progress. */
  public ProgressReport() {}

  @Override
  public double getProgress() {
    return context.getProgress();
  }

  @Override
  public String getProgressMessage() {
    return context.getProgressMessage();
  }

  @Override
  public void setActiveProgressReportContext(ProgressReportContext context) {
    this.context = context;
  }
}
