package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import org.junit.jupiter.api.Test;
import scalasca.cubex.cube.errors.UnknownValueTypeException;

class BuildingTest {
  private static Metric metric(Cube cube, String dtype, Metric parent) throws Exception {
    return cube.def_met("m", "M", dtype, "sec", "", "", MetricType.EXCLUSIVE, parent);
  }

  @Test
  void aReportInMemoryAggregatesLikeAFile() throws Exception {
    try (Cube cube = new Cube()) {
      Metric whole = metric(cube, "FLOAT", null);
      Metric quarter = metric(cube, "DOUBLE", whole);
      for (String name : new String[] {"main", "solve", "send", "idle"}) {
        cube.def_region(name, name, "user", "function", 1, 2, "", "", "");
      }
      cube.def_cnode(4, 3, null);
      Cnode main = cube.def_cnode(0, 0, null);
      cube.def_cnode(2, 2, cube.def_cnode(1, 1, main));
      cube.def_cnode(3, 2, main);
      SystemTreeNode node = cube.def_node("node", "", cube.def_machine("machine", ""));
      LocationGroup first = cube.def_proc(0, "Rank", node);
      cube.def_thrd(2, 0, "Master", cube.def_proc(1, "Rank", node));
      cube.def_thrd(0, 0, "Master", first);
      cube.def_thrd(1, 1, "Worker", first);
      for (Cnode cnode : cube.get_cnodev()) {
        for (Location location : cube.get_locationv()) {
          double value = (1 << cnode.getId()) * Math.pow(10, location.getId());
          cube.set_sev(whole, cnode, location, Double.toString(value));
          quarter.set_sev(cnode, location, Double.toString(value / 4));
        }
      }
      ValuesTest.assertWorkedExample(cube, whole);
    }
  }

  @Test
  void changesToAnOpenedReportCountInAggregates() throws Exception {
    try (Cube cube = Fixtures.open("sample")) {
      Metric visits = cube.get_met("visits");
      Cnode main = cube.get_cnodev().get(0);
      assertEquals(45, cube.get_sev(visits, INCLUSIVE));
      cube.set_sev(visits, main, cube.get_locationv().get(0), "101");
      assertEquals(145, cube.get_sev(visits, INCLUSIVE));
      Location added = cube.def_thrd(1, "Late", cube.get_procv().get(1));
      cube.set_sev(visits, cube.def_cnode(0, main), added, "7");
      assertArrayEquals(
          new double[] {110, 10, 10, 7}, cube.get_sev_row(visits, INCLUSIVE, main, INCLUSIVE));
    }
  }

  @Test
  void whatNoReportCanHoldIsRefused() throws Exception {
    try (Cube cube = Fixtures.open("described");
        Cube other = new Cube()) {
      Cnode main = cube.get_cnodev().get(0);
      Location first = cube.get_locationv().get(0);
      assertThrows(
          NumberFormatException.class, () -> cube.get_met("visits").set_sev(main, first, "-1"));
      assertThrows(
          UnsupportedOperationException.class,
          () -> cube.get_met("tuple").set_sev(main, first, "1"));
      assertThrows(
          UnsupportedOperationException.class,
          () -> cube.get_met("twice").set_sev(main, first, "1"));
      assertThrows(UnknownValueTypeException.class, () -> metric(other, "TEXT", null));
      assertThrows(
          IllegalArgumentException.class, () -> metric(other, "FLOAT", cube.get_met("time")));
      assertThrows(IllegalArgumentException.class, () -> cube.def_cnode(0, 0, null));
    }
  }
}
