package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.io.File;
import java.util.stream.Collectors;
import javax.swing.filechooser.FileFilter;
import org.junit.jupiter.api.Test;
import scalasca.cubex.cube.datalayout.data.value.CubeTauAtomicMetric;

class DefinitionsTest {
  @Test
  void theReportDescribesItself() throws Exception {
    try (Cube cube = Fixtures.open("described")) {
      assertEquals("J\u00fclich \ud83e\uddca", cube.get_attr("machine"));
      assertEquals("[https://example.org/]", cube.get_mirrors().toString());
      assertEquals("heat.c", cube.get_region("step").getMod());
      assertNull(cube.get_region("absent"));
      Cnode step = cube.get_root_cnodev().get(2);
      assertSame(cube.get_region("step"), step.getRegion());
      assertEquals("main.c:5", step.getMod() + ":" + step.getLine());
      assertEquals(4, step.get_num_parameter("size"));
      assertEquals("warm", step.get_str_parameter("phase"));
      assertEquals("7", cube.get_locationv().get(1).get_attr("core"));
      assertEquals(1, cube.getProgress());
    }
  }

  @Test
  void ghostsLeaveNoGap() throws Exception {
    try (Cube cube = Fixtures.open("described")) {
      assertNull(cube.get_met("hidden"));
      assertSame(cube.get_met("mpi"), cube.get_met("tuple").getParent());
      assertEquals(6, cube.get_metv().size());
      cube.get_metv().forEach(metric -> assertSame(metric, cube.get_metv().get(metric.getId())));
      assertInstanceOf(
          CubeTauAtomicMetric.class, cube.get_sev_adv(cube.get_met("tuple"), INCLUSIVE));
    }
  }

  @Test
  void theOlderListsHoldTheSameObjects() throws Exception {
    try (Cube cube = Fixtures.open("sample")) {
      Thread thread = cube.get_thrdv().get(2);
      assertEquals("Master 0", thread.getName());
      assertSame(cube.get_procv().get(1), thread.getParent());
      assertSame(cube.get_nodev().get(0), thread.getParent().getParent());
      assertSame(cube.get_machv().get(0).getChild(0), cube.get_nodev().get(0));
    }
  }

  @Test
  void aGroupsCellIsThatOfItsLocations() throws Exception {
    try (Cube cube = Fixtures.open("described")) {
      Cartesian grid = cube.get_cartv().get(0);
      assertEquals(
          "[[0, 1], [], [1, 2]]",
          cube.get_locationv().stream()
              .map(grid::get_coordv)
              .collect(Collectors.toList())
              .toString());
      assertEquals("x", grid.get_dim_name(0));
      assertNull(grid.get_dim_name(1));
      assertEquals("", grid.get_dim_name(2));
    }
  }

  @Test
  void theFilterTakesReportsAndFolders() {
    FileFilter filter = Cube.getCubeFilesFilter();
    assertTrue(filter.accept(new File("a.cube.gz")));
    assertTrue(filter.accept(new File(".")));
    assertFalse(filter.accept(new File("a.CUBEX")));
  }
}
