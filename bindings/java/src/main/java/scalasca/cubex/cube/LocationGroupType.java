package scalasca.cubex.cube;

/** What a location group stands for. */
public enum LocationGroupType {
  UNKNOWN,
  PROCESS,
  METRICS,
  ACCELERATOR
}
