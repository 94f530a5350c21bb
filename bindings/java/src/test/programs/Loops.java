import java.util.List;
import scalasca.cubex.cube.Cnode;
import scalasca.cubex.cube.Cube;
import scalasca.cubex.cube.Location;
import scalasca.cubex.cube.Metric;

/** Reads a report whose cells hold their own number: by rows, by columns, by rows again. */
public final class Loops {
  private Loops() {}

  public static void main(String[] args) throws Exception {
    try (Cube cube = new Cube()) {
      cube.openCubeReport(args[0]);
      Metric metric = cube.get_met("cell");
      List<Cnode> cnodes = cube.get_cnodev();
      List<Location> locations = cube.get_locationv();
      int cells = cnodes.size() * locations.size();
      for (boolean byRow : new boolean[] {true, false, true}) {
        int right = 0;
        for (int step = 0; step < cells; step++) {
          int row = byRow ? step / locations.size() : step % cnodes.size();
          int column = byRow ? step % locations.size() : step / cnodes.size();
          double value = cube.get_sev(metric, cnodes.get(row), locations.get(column));
          right += value == row * locations.size() + column ? 1 : 0;
        }
        System.out.println(right);
      }
    }
  }
}
