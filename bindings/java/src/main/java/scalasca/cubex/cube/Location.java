package scalasca.cubex.cube;

import java.util.Arrays;
import scalasca.cubex.cube.errors.BadSyntaxException;

/** A thread or another place where values are measured. */
public class Location extends NamedVertex {
  private static final String[] TYPE_NAMES = {
    "not supported", "thread", "accelerator stream", "metric"
  };

  private final long rank;
  private final LocationType type;

  Location(Place place, long rank, String name, LocationType type) {
    super(place, name);
    this.rank = rank;
    this.type = type;
  }

  /** Returns the type that a report means by this word. */
  public static LocationType getLocationType(String word) throws BadSyntaxException {
    int ordinal =
        Arrays.asList(TYPE_NAMES).indexOf("gpu".equals(word) ? "accelerator stream" : word);
    if (ordinal <= 0) {
      throw new BadSyntaxException("unknown location type " + word);
    }
    return LocationType.values()[ordinal];
  }

  /** Returns the name, a space and the rank, as in {@code Master thread 0}. */
  @Override
  public String getName() {
    return super.getName() + " " + rank;
  }

  /** Returns the number within the group. */
  public long getRank() {
    return rank;
  }

  /** Returns what the location stands for. */
  public LocationType getType() {
    return type;
  }

  /** Returns the type as a report spells it. */
  public String getTypeAsString() {
    return TYPE_NAMES[type.ordinal()];
  }
}
