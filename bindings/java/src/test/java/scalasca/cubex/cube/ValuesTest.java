package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static scalasca.cubex.cube.CubeCalculationFlavour.EXCLUSIVE;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scalasca.cubex.cube.datalayout.data.value.CubeUint64;
import scalasca.cubex.cube.datalayout.data.value.Value;
import scalasca.cubex.cube.errors.NotEnumeratedCnodeException;

/** Values of the sample, whose call paths are main(solve(send), send) and idle. */
class ValuesTest {
  /**
   * Checks a metric whose exclusive values are 1, 2, 4, 8, 16, times 10 per location, and whose
   * child is a quarter.
   */
  static void assertWorkedExample(Cube cube, Metric m) throws Exception {
    Cnode main = cube.get_cnodev().get(0);
    Location worker = cube.get_locationv().get(1);
    LocationGroup group = cube.get_location_groupv().get(0);
    assertEquals(10, cube.get_sev(m, main, worker));
    assertEquals(150, cube.get_sev(m, main, INCLUSIVE, cube.get_thrdv().get(1)));
    assertEquals(3441, cube.get_sev(m, INCLUSIVE));
    assertEquals(2580.75, cube.get_sev(m, EXCLUSIVE));
    assertEquals(112.5, cube.get_sev(m, EXCLUSIVE, main, INCLUSIVE, worker, EXCLUSIVE));
    assertEquals(1665, cube.get_sev(m, INCLUSIVE, main, INCLUSIVE));
    assertEquals(111, m.get_sev(main, EXCLUSIVE).getDouble());
    assertEquals(165, cube.get_sev(m, INCLUSIVE, main, INCLUSIVE, group, INCLUSIVE));
    assertEquals(0, cube.get_sev(m, INCLUSIVE, main, INCLUSIVE, group, EXCLUSIVE));
    assertEquals(8.25, cube.get_sev(m, EXCLUSIVE, main, EXCLUSIVE, group, INCLUSIVE));
    assertEquals(1665, m.get_sev(main, INCLUSIVE, cube.get_machv().get(0), INCLUSIVE).getDouble());
    assertArrayEquals(
        new double[] {15, 150, 1500}, cube.get_sev_row(m, INCLUSIVE, main, INCLUSIVE));
    assertArrayEquals(
        new double[] {111, 222, 444, 888, 1776}, cube.get_call_profile(m, INCLUSIVE, EXCLUSIVE));
    assertArrayEquals(
        new double[] {1665, 666, 1332, 1776}, cube.get_flat_profile(m, INCLUSIVE, INCLUSIVE));
  }

  @Test
  void everyFormAggregates() throws Exception {
    try (Cube cube = Fixtures.open("sample")) {
      assertWorkedExample(cube, cube.get_met("time"));
    }
  }

  @Test
  void anUnknownFlavourGivesTheStoredValue() throws Exception {
    try (Cube cube = Fixtures.open("sample")) {
      Cnode main = cube.get_cnodev().get(0);
      Location first = cube.get_locationv().get(0);
      assertEquals(
          15, cube.get_sev(cube.get_met("time"), main, CubeCalculationFlavour.UNKNOWN, first));
      assertEquals(
          0.25, cube.get_sev(cube.get_met("mpi"), main, CubeCalculationFlavour.UNKNOWN, first));
    }
  }

  @Test
  void valuesHaveTheirTypeAndAreTheCallersOwn() throws Exception {
    try (Cube cube = Fixtures.open("sample")) {
      Metric visits = cube.get_met("visits");
      assertInstanceOf(CubeUint64.class, cube.get_sev_adv(visits, INCLUSIVE)).setValue(0);
      assertEquals("45", cube.get_sev_adv(visits, INCLUSIVE).toString());
      Metric shortest = cube.get_met("min_time");
      Cnode main = cube.get_cnodev().get(0);
      assertEquals(0, cube.get_sev(shortest, INCLUSIVE, main, EXCLUSIVE));
      Value nothing = cube.get_sev_adv(shortest, INCLUSIVE, main, EXCLUSIVE);
      assertEquals(0, nothing.getDouble());
      nothing.addValue(cube.get_sev_adv(shortest, INCLUSIVE));
      assertEquals(4, nothing.getDouble());
    }
  }

  @Test
  void entitiesOfAnotherReportAreCaught() throws Exception {
    try (Cube cube = Fixtures.open("sample");
        Cube other = Fixtures.open("large")) {
      Metric time = cube.get_met("time");
      Cnode main = cube.get_cnodev().get(0);
      List<Location> strangers = other.get_locationv();
      assertEquals(100, cube.get_sev(time, main, strangers.get(2)));
      assertThrows(
          ArrayIndexOutOfBoundsException.class, () -> cube.get_sev(time, main, strangers.get(3)));
      assertThrows(
          NotEnumeratedCnodeException.class, () -> cube.get_sev(time, null, strangers.get(0)));
      assertThrows(
          NotEnumeratedCnodeException.class,
          () -> time.get_sev(other.get_cnodev().get(0), INCLUSIVE));
    }
  }

  @Test
  void aDerivedMetricFollowsItsOperands() throws Exception {
    try (Cube cube = Fixtures.open("described")) {
      Metric twice = cube.get_met("twice");
      Cnode step = cube.get_root_cnodev().get(2);
      assertArrayEquals(
          new double[] {2, 4, 8}, cube.get_sev_row(twice, INCLUSIVE, step, INCLUSIVE));
      for (int seconds = 10; seconds <= 20; seconds += 10) {
        cube.set_sev(
            cube.get_met("time"), step, cube.get_locationv().get(0), Integer.toString(seconds));
        assertEquals(2 * (seconds + 6), cube.get_sev(twice, INCLUSIVE));
      }
    }
  }

  @Test
  void aDeepTreeNeedsNoStack() throws Exception {
    try (Cube cube = Fixtures.open("deep")) {
      Metric cell = cube.get_met("cell");
      LocationGroup group = cube.get_location_groupv().get(0);
      Location first = cube.get_locationv().get(0);
      for (Cnode cnode : cube.get_cnodev()) {
        double below = 100_000 - cnode.getId();
        double onFirst = below * (cnode.getId() + 99_999);
        assertEquals(onFirst, cube.get_sev(cell, cnode, INCLUSIVE, first));
        assertEquals(2 * onFirst + below, cube.get_sev(cell, INCLUSIVE, cnode, INCLUSIVE));
        assertEquals(
            2 * onFirst + below, cube.get_sev(cell, INCLUSIVE, cnode, INCLUSIVE, group, INCLUSIVE));
      }
    }
  }

  @Test
  void anyLoopOrderWorksOnAReportLargerThanTheCache(@TempDir Path folder) throws Exception {
    Program loops = new Program(folder, "Loops.java", Fixtures.JAR);
    assertEquals("4000000\n4000000\n4000000\n", loops.run("-Xmx32m", Fixtures.report("large")));
  }

  @Test
  void manyThreadsReadAtOnce() throws Exception {
    try (Cube cube = Fixtures.open("large")) {
      ExecutorService pool = Executors.newFixedThreadPool(8);
      List<Future<?>> readers = new ArrayList<>();
      for (int seed = 0; seed < 8; seed++) {
        Random random = new Random(seed);
        readers.add(
            pool.submit(
                () -> {
                  for (int reads = 0; reads < 10_000; reads++) {
                    int cell = random.nextInt(4_000_000);
                    Cnode cnode = cube.get_cnodev().get(cell / 40_000);
                    assertEquals(
                        cell,
                        cube.get_sev(
                            cube.get_met("cell"), cnode, cube.get_locationv().get(cell % 40_000)));
                  }
                  return null;
                }));
      }
      pool.shutdown();
      for (Future<?> reader : readers) {
        reader.get();
      }
    }
  }

  @Test
  void theManualsExampleRuns(@TempDir Path folder) throws Exception {
    String source = "bindings/java/examples/Hotspots.java";
    String output = new Program(folder, source, Fixtures.JAR).run(Fixtures.report("sample"));
    assertTrue(output.startsWith("total 3441.000 sec\n1776.000 in idle\n"), output);
    String manual = Fixtures.read(Fixtures.REPOSITORY.resolve("docs/reference/java.md"));
    assertTrue(manual.contains(Fixtures.read(Fixtures.REPOSITORY.resolve(source))));
  }
}
