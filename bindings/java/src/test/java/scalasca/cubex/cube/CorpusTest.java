package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static scalasca.cubex.cube.CubeCalculationFlavour.EXCLUSIVE;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import scalasca.cubex.cube.datalayout.data.value.CubeComplex;
import scalasca.cubex.cube.datalayout.data.value.Value;

/** Real reports against CubeLib's values. */
class CorpusTest {
  /** Lines on which CubeLib is wrong. The corpus test of cuber has the same, with the reasons. */
  private static final List<String> DEFECTS =
      Arrays.asList(
          "cubelib482-all-value-types UINT8 incl call 0 excl *",
          "scorep70-wrapped-counter PAPI_L2_DCM incl call 1 excl *",
          "scorep70-wrapped-counter PAPI_L2_DCM incl call 134 incl *",
          "scorep70-wrapped-counter PAPI_L2_DCM incl call 134 excl *");

  @Test
  void everyValueMatchesCubeLib() throws Exception {
    Map<String, Path> tables = Fixtures.expected(".values.tsv");
    tables.remove("heat-clustered-unexpanded");
    List<String> differing = new ArrayList<>();
    for (Map.Entry<String, Path> table : tables.entrySet()) {
      try (Cube cube = Fixtures.open(Fixtures.corpusReport(table.getKey()))) {
        differences(cube, Files.readAllLines(table.getValue()))
            .forEach(line -> differing.add(table.getKey() + " " + line));
      }
    }
    assertEquals(new TreeSet<>(DEFECTS), new TreeSet<>(differing));
  }

  private static List<String> differences(Cube cube, List<String> table) throws Exception {
    assertEquals(
        table.get(0),
        String.format(
            "# metrics %d callpaths %d regions %d locations %d",
            cube.get_metv().size(),
            cube.get_cnodev().size(),
            cube.get_regionv().size(),
            cube.get_locationv().size()));
    List<String[]> lines =
        table.stream().skip(2).map(line -> line.split("\t")).collect(Collectors.toList());
    Map<String, Double> largest = new HashMap<>();
    lines.forEach(
        line ->
            largest.merge(
                line[0], Double.isFinite(number(line)) ? Math.abs(number(line)) : 0, Math::max));
    List<String> differing = new ArrayList<>();
    for (String[] line : lines) {
      if ("region".equals(line[2]) && !hasFlatProfileOfCubeLib(cube, cube.get_met(line[0]))) {
        continue;
      }
      double expected = number(line);
      double actual = answer(cube, line);
      double allowance = 1e-9 * Math.abs(expected) + 1e-12 * largest.get(line[0]);
      if (Double.compare(actual, expected) != 0
          && (Double.isNaN(actual - expected) || Math.abs(actual - expected) > allowance)) {
        differing.add(String.join(" ", Arrays.copyOf(line, 6)));
      }
    }
    return differing;
  }

  /** jCubeR has no flat profile, and ours counts a task once and leaves out unvisited cells. */
  private static boolean hasFlatProfileOfCubeLib(Cube cube, Metric metric) {
    return cube.get_region("TASKS") == null && !metric.getDType().matches("(MIN|MAX)DOUBLE");
  }

  private static double number(String... line) {
    return Double.parseDouble(line[6].replace("nan", "NaN").replace("inf", "Infinity"));
  }

  private static CubeCalculationFlavour flavour(String word) {
    return "incl".equals(word) ? INCLUSIVE : EXCLUSIVE;
  }

  private static double answer(Cube cube, String... line) throws Exception {
    Metric metric = cube.get_met(line[0]);
    CubeCalculationFlavour along = flavour(line[1]);
    CubeCalculationFlavour calls = flavour(line[4]);
    int id = Integer.parseInt(line[3]);
    double number;
    Value value;
    if ("region".equals(line[2])) {
      number = cube.get_flat_profile(metric, along, calls)[id];
      if (!"COMPLEX".equals(metric.getDType())) {
        return number;
      }
      Cnode onlyCall =
          cube.get_cnodev().stream()
              .filter(cnode -> cnode.getRegion().getId() == id)
              .findFirst()
              .get();
      value = cube.get_sev_adv(metric, along, onlyCall, calls);
    } else if ("*".equals(line[5])) {
      number = cube.get_sev(metric, along, cube.get_cnodev().get(id), calls);
      value = cube.get_sev_adv(metric, along, cube.get_cnodev().get(id), calls);
    } else {
      Location location = cube.get_locationv().get(Integer.parseInt(line[5]));
      number = cube.get_sev(metric, along, cube.get_cnodev().get(id), calls, location, calls);
      value = cube.get_sev_adv(metric, along, cube.get_cnodev().get(id), calls, location, calls);
    }
    assertEquals(number, value.getDouble(), 0, String.join(" ", line));
    // CubeLib shows a complex number's modulus, where jCubeR and we give the real part.
    return value instanceof CubeComplex
        ? Math.hypot(number, ((CubeComplex) value).getIm())
        : number;
  }
}
