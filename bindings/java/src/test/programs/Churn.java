import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import scalasca.cubex.cube.Cube;

/**
 * Opens a report 10,000 times, and prints resident KiB and open files after 2,000 and at the end.
 */
public final class Churn {
  private Churn() {}

  public static void main(String[] args) throws Exception {
    for (int opens = 1; opens <= 10_000; opens++) {
      Cube cube = new Cube();
      cube.openCubeReport(args[0]);
      cube.get_sev(cube.get_metv().get(0), cube.get_cnodev().get(0), cube.get_locationv().get(0));
      if ("close".equals(args[1])) {
        cube.close();
      }
      if (opens == 2_000 || opens == 10_000) {
        String pages = Files.readAllLines(Paths.get("/proc/self/statm")).get(0).split(" ")[1];
        System.out.println(
            4 * Long.parseLong(pages) + " " + new File("/proc/self/fd").list().length);
      }
    }
  }
}
