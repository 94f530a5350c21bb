package scalasca.cubex.cube.services;

/** Something whose progress another thread can poll. */
public interface ProgressReportInterface {
  /** Returns how much is done, from 0 to 1. */
  double getProgress();

  /** Returns what is being done, or null before anything has begun. */
  String getProgressMessage();

  /** Sets the context whose progress is reported. */
  void setActiveProgressReportContext(ProgressReportContext context);
}
