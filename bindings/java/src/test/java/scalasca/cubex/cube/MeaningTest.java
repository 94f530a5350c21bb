package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static scalasca.cubex.cube.CubeCalculationFlavour.EXCLUSIVE;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import scalasca.cubex.cube.errors.ReportReadException;

/** The methods beyond jCubeR, on the program that the test kit's programs.rs describes. */
class MeaningTest {
  private final Cube cube = new Cube();
  private final Analysis analysis = new Analysis(cube);
  private Metric time;

  @BeforeEach
  void open() throws Exception {
    cube.openCubeReport(Fixtures.report("hybrid").toString());
    time = cube.get_met("time");
  }

  @AfterEach
  void close() {
    cube.close();
  }

  private Cnode callOf(String name) {
    Region region = cube.get_region(name);
    return cube.get_cnodev().stream().filter(it -> region.equals(it.getRegion())).findFirst().get();
  }

  @Test
  void onlyJCubeRsOwnMethodsCountATaskTwice() throws Exception {
    Cnode root = callOf("program");
    assertEquals(-12, cube.get_sev(time, INCLUSIVE, root, EXCLUSIVE));
    assertArrayEquals(new double[4], cube.get_sev_row(time, INCLUSIVE, root, EXCLUSIVE));
    double[] calls = cube.get_call_profile(time, INCLUSIVE, INCLUSIVE);
    assertEquals(cube.get_cnodev().size(), calls.length);
    assertEquals(56, calls[root.getId()]);
    assertEquals(12, calls[callOf("TASKS").getId()]);
    double[] flat = cube.get_flat_profile(time, INCLUSIVE, EXCLUSIVE);
    assertEquals(56, Arrays.stream(flat).sum());
    assertEquals(0, Arrays.stream(flat).min().getAsDouble());
    double[] visits = cube.get_flat_profile(cube.get_met("visits"), INCLUSIVE, EXCLUSIVE);
    assertEquals(12, visits[cube.get_region("!$omp task @a.c:5").getId()]);
  }

  @Test
  void aThreadWithoutAVisitHasNoMaximumAlsoAfterAChange() throws Exception {
    Metric longest = cube.get_met("max_time");
    Cnode input = callOf("_Z10read_inputv");
    assertEquals(7.1e9, cube.get_sev(longest, input, cube.get_locationv().get(1)));
    for (String seconds : Arrays.asList("1", "2", "3")) {
      if (!"1".equals(seconds)) {
        cube.set_sev(longest, input, cube.get_locationv().get(0), seconds);
      }
      assertArrayEquals(
          new double[] {Double.parseDouble(seconds), Double.NaN, 1, Double.NaN},
          cube.get_sev_row(longest, INCLUSIVE, input, EXCLUSIVE));
      assertEquals(56, Arrays.stream(cube.get_flat_profile(time, INCLUSIVE, EXCLUSIVE)).sum());
    }
  }

  @Test
  void statisticsNameTheSlowest() throws Exception {
    Spread main = analysis.statistics(time, callOf("main"), INCLUSIVE).get(0);
    assertEquals("processes 2", main.over + " " + main.count);
    assertArrayEquals(
        new double[] {56, 19, 2, 18, 18.5, 19, 19.5, 20},
        new double[] {
          main.total,
          main.mean,
          main.variance,
          main.minimum,
          main.lowerQuartile,
          main.median,
          main.upperQuartile,
          main.maximum
        });
    assertArrayEquals(
        new long[] {1, -1, 0, -1},
        new long[] {main.minimumRank, main.minimumThread, main.maximumRank, main.maximumThread});
    Spread tree = analysis.statistics(time, cube.get_region("tree"), INCLUSIVE).get(0);
    assertEquals("threads 3.0", tree.over + " " + tree.maximum);
    Spread loop = analysis.imbalance(time).get(0);
    assertEquals("!$omp for @a.c:21", loop.region.getName());
    assertArrayEquals(
        new double[] {2, 8.0 / 6, 1}, new double[] {loop.lost, loop.imbalance, loop.maximumRank});
  }

  @Test
  void callersGoThroughTasks() {
    List<String> links =
        analysis.callers(time, cube.get_region("tree")).stream()
            .filter(link -> link.distance >= -2)
            .map(link -> link.distance + " " + link.value + " " + link.region.getName())
            .collect(Collectors.toList());
    assertEquals(
        Arrays.asList(
            "-1 12.0 !$omp task @a.c:5",
            "-2 8.0 !$omp implicit barrier @a.c:31",
            "-2 4.0 !$omp taskwait @a.c:41",
            "1 6.0 tree"),
        links);
    assertThrows(IllegalArgumentException.class, () -> analysis.callers(time, null));
  }

  @Test
  void efficienciesLeaveOutStartUp() {
    Map<String, Double> figures = analysis.efficiencies();
    assertEquals(11.0 / 15, figures.get("parallel"), 1e-12);
    assertEquals(15, figures.get("runtime"));
    assertTrue(figures.get("transfer").isNaN());
    assertEquals(3, analysis.efficiencies(cube.get_region("tree")).get("runtime"));
    cube.def_machine("another", "");
    assertThrows(UnsupportedOperationException.class, analysis::efficiencies);
  }

  @Test
  void theRunsOfASeriesAreNeverAddedUp() throws Exception {
    cube.openCubeReport(Fixtures.report("series").toString());
    Metric seconds = cube.get_met("time");
    assertThrows(
        ReportReadException.class, () -> cube.get_flat_profile(seconds, INCLUSIVE, EXCLUSIVE));
    assertThrows(ReportReadException.class, () -> analysis.imbalance(seconds));
    assertEquals(8, cube.get_sev_row(seconds, INCLUSIVE, callOf("main"), INCLUSIVE).length);
  }
}
