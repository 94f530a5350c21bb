package scalasca.cubex.cube;

/** What a location stands for. */
public enum LocationType {
  UNKNOWN,
  CPU_THREAD,
  ACCELERATOR_STREAM,
  METRIC
}
