package scalasca.cubex.cube;

/** A metric whose stored values cover their call path alone. */
public class ExclusiveMetric extends Metric {
  ExclusiveMetric(Place place, String valueType, String... texts) {
    super(place, valueType, texts);
  }
}
