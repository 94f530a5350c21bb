package scalasca.cubex.cube;

/** A metric whose stored values cover their call path and all that it calls. */
public class InclusiveMetric extends Metric {
  InclusiveMetric(Place place, String valueType, String... texts) {
    super(place, valueType, texts);
  }
}
