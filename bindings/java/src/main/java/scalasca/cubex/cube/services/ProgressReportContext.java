package scalasca.cubex.cube.services;

/** The progress of one job, which one thread advances and any may poll. */
public class ProgressReportContext {
  private volatile double achieved;
  private volatile String message;
  private double step;

  /** Creates the context of a job that has not begun. */
  public ProgressReportContext() {}

  /** Announces the share of the job that the next step is. */
  public void setNextStep(double share) {
    step = share;
  }

  /** Counts the announced step as done. */
  public void setAchievedStep() {
    achieved += step;
    step = 0;
  }

  /** Says what is being done. */
  public void setProgressMessage(String message) {
    this.message = message;
  }

  /** Returns what is being done, or null. */
  public String getProgressMessage() {
    return message;
  }

  /** Returns how much is done, from 0 to 1. */
  public double getProgress() {
    return achieved;
  }
}
