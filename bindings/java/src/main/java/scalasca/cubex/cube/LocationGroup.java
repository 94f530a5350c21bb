package scalasca.cubex.cube;

import java.util.Arrays;
import scalasca.cubex.cube.errors.BadSyntaxException;

/** A process or another owner of locations, which are its children. */
public class LocationGroup extends NamedVertex {
  private static final String[] TYPE_NAMES = {"not supported", "process", "metrics", "accelerator"};

  private final long rank;
  private final LocationGroupType type;

  LocationGroup(Place place, long rank, String name, LocationGroupType type) {
    super(place, name);
    this.rank = rank;
    this.type = type;
  }

  /** Returns the type that a report means by this word. */
  public static LocationGroupType getLocationGroupType(String word) throws BadSyntaxException {
    int ordinal = Arrays.asList(TYPE_NAMES).indexOf(word);
    if (ordinal <= 0) {
      throw new BadSyntaxException("unknown location group type " + word);
    }
    return LocationGroupType.values()[ordinal];
  }

  /** Returns the name, a space and the rank, as in {@code MPI Rank 3 3}. */
  @Override
  public String getName() {
    return super.getName() + " " + rank;
  }

  /** Returns the MPI rank or a like number. */
  public long getRank() {
    return rank;
  }

  /** Returns what the group stands for. */
  public LocationGroupType getType() {
    return type;
  }

  /** Returns the type as a report spells it. */
  public String getTypeAsString() {
    return TYPE_NAMES[type.ordinal()];
  }
}
