import static scalasca.cubex.cube.CubeCalculationFlavour.EXCLUSIVE;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import scalasca.cubex.cube.Cnode;
import scalasca.cubex.cube.Cube;
import scalasca.cubex.cube.Location;
import scalasca.cubex.cube.Metric;

/** Prints the regions of a report that take the most time, and how evenly it is spread. */
public final class Hotspots {
  private Hotspots() {}

  public static void main(String[] args) throws Exception {
    try (Cube cube = new Cube()) {
      cube.openCubeReport(args[0]);
      Metric time = cube.get_met("time");
      System.out.printf("total %.3f %s%n", cube.get_sev(time, INCLUSIVE), time.getUOM());

      double[] own = cube.get_flat_profile(time, INCLUSIVE, EXCLUSIVE);
      cube.get_regionv().stream()
          .sorted((a, b) -> Double.compare(own[b.getId()], own[a.getId()]))
          .limit(3)
          .forEach(
              region -> System.out.printf("%.3f in %s%n", own[region.getId()], region.getName()));

      Cnode root = cube.get_root_cnodev().get(0);
      double[] row = cube.get_sev_row(time, INCLUSIVE, root, INCLUSIVE);
      for (Location location : cube.get_locationv()) {
        System.out.printf("%.3f on %s%n", row[location.getId()], location.getName());
      }
    }
  }
}
