import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.io.FileNotFoundException;
import scalasca.cubex.cube.Analysis;
import scalasca.cubex.cube.Cube;
import scalasca.cubex.cube.Metric;

/** Calls each native method, and makes some fail. */
public final class EveryNative {
  private EveryNative() {}

  public static void main(String[] args) throws Exception {
    try (Cube cube = new Cube();
        Cube empty = new Cube()) {
      empty.def_machine("machine", "");
      cube.openCubeReport(args[0]);
      Metric visits = cube.get_met("visits");
      cube.set_sev(visits, cube.get_cnodev().get(0), cube.get_locationv().get(0), "101");
      System.out.println(cube.get_sev(visits, INCLUSIVE));
      new Analysis(cube).imbalance(visits);
      try {
        empty.def_proc(0, "orphan", null);
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
      cube.openCubeReport(args[0] + ".absent");
    } catch (FileNotFoundException e) {
      System.out.println("not found");
    }
  }
}
