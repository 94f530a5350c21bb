package scalasca.cubex.cube;

/** The class of every location. */
public class Thread extends Location {
  Thread(Place place, long rank, String name, LocationType type) {
    super(place, rank, name, type);
  }
}
