package scalasca.cubex.cube;

/** The class of every location group. */
public class Process extends LocationGroup {
  Process(Place place, long rank, String name, LocationGroupType type) {
    super(place, rank, name, type);
  }
}
