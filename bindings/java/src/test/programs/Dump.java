import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import scalasca.cubex.cube.Cartesian;
import scalasca.cubex.cube.Cnode;
import scalasca.cubex.cube.Cube;
import scalasca.cubex.cube.CubeCalculationFlavour;
import scalasca.cubex.cube.Location;
import scalasca.cubex.cube.LocationGroup;
import scalasca.cubex.cube.Metric;
import scalasca.cubex.cube.Region;
import scalasca.cubex.cube.SystemTreeNode;

/** Prints all that jCubeR's getters say about reports, and a sample of each form of value. */
public final class Dump {
  private static final int SAMPLES = 6;

  private Dump() {}

  public static void main(String[] args) throws Exception {
    for (String path : args) {
      Cube cube = new Cube();
      cube.openCubeReport(path);
      print(path, cube.get_version(), cube.get_attr("Creator"), cube.get_calltree_title());
      definitions(cube);
      for (Metric metric : sample(cube.get_metv())) {
        // Extremes of nothing and unsigned differences are listed differences.
        if (metric != null && metric.getDType().matches("FLOAT|DOUBLE")) {
          values(cube, metric);
        }
      }
    }
  }

  private static void definitions(Cube cube) {
    for (Metric m : cube.get_metv()) {
      print(
          place(m),
          m.getClass(),
          m.getUniqName(),
          m.getDisplayName(),
          m.getDType(),
          m.getUOM(),
          m.getUrl(),
          m.getDescription());
    }
    for (Region r : cube.get_regionv()) {
      print(
          place(r),
          r.getMangledName(),
          r.getParadigm(),
          r.getRole(),
          r.getSource(),
          r.getStartln(),
          r.getEndln());
    }
    for (Cnode c : cube.get_cnodev()) {
      print(place(c), c.getRegion().getId(), c.get_str_parameters(), c.get_num_parameters());
    }
    for (SystemTreeNode n : cube.get_stnv()) {
      print(place(n), n.getDescription(), n.getSystemTreeNodeClass(), n.getNumberOfGroups());
    }
    for (LocationGroup g : cube.get_location_groupv()) {
      print(place(g), g.getRank(), g.getType(), g.getTypeAsString());
    }
    for (Location l : cube.get_locationv()) {
      print(place(l), l.getRank(), l.getType(), l.getTypeAsString());
      for (Cartesian grid : cube.get_cartv()) {
        print(grid.get_name(), grid.get_dimv(), grid.get_periodv(), grid.get_coordv(l));
      }
    }
  }

  private static void values(Cube cube, Metric m) throws Exception {
    for (CubeCalculationFlavour mf : CubeCalculationFlavour.values()) {
      if (mf == CubeCalculationFlavour.EXCLUSIVE && hasChildOfAnotherKind(cube, m)) {
        continue; // A listed difference.
      }
      print(cube.get_sev(m, mf));
      for (Cnode c : sample(cube.get_cnodev())) {
        for (CubeCalculationFlavour f : CubeCalculationFlavour.values()) {
          print(cube.get_sev(m, mf, c, f));
          for (SystemTreeNode n : sample(cube.get_stnv())) {
            print(cube.get_sev(m, mf, c, f, n, f));
          }
          for (LocationGroup g : sample(cube.get_location_groupv())) {
            print(cube.get_sev(m, mf, c, f, g, mf));
          }
          for (Location l : sample(cube.get_locationv())) {
            print(cube.get_sev(m, mf, c, f, l, f), cube.get_sev(m, c, f, l), m.get_sev(c, f, l, f));
          }
        }
      }
    }
  }

  private static boolean hasChildOfAnotherKind(Cube cube, Metric m) {
    return cube.get_metv().stream()
        .anyMatch(it -> it != null && m.equals(it.getParent()) && it.getClass() != m.getClass());
  }

  private static <T> List<T> sample(List<T> all) {
    int step = all.size() / SAMPLES + 1;
    return IntStream.range(0, all.size())
        .filter(at -> at % step == 0)
        .mapToObj(all::get)
        .collect(Collectors.toList());
  }

  private static String place(scalasca.cubex.cube.NamedVertex v) {
    Object parent = v.getParent() == null ? "root" : v.getParent().getId();
    return v.getId()
        + " "
        + v.getName()
        + " "
        + parent
        + " "
        + v.getNumberOfChildren()
        + " "
        + v.get_attrs();
  }

  private static void print(Object... fields) {
    System.out.println(Stream.of(fields).map(String::valueOf).collect(Collectors.joining("\t")));
  }
}
