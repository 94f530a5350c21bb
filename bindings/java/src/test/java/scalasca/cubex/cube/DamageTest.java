package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scalasca.cubex.cube.errors.BadCubeReportLayoutException;
import scalasca.cubex.cube.errors.BadSyntaxException;
import scalasca.cubex.cube.errors.ReportReadException;

class DamageTest {
  @TempDir Path folder;

  private static String sample() throws IOException {
    return new String(Files.readAllBytes(Fixtures.report("sample")), StandardCharsets.ISO_8859_1);
  }

  private Path write(String bytes) throws IOException {
    return Files.write(
        folder.resolve("damaged.cubex"), bytes.getBytes(StandardCharsets.ISO_8859_1));
  }

  private static void assertRefused(Class<? extends Exception> type, Path path, String cause) {
    try (Cube cube = new Cube()) {
      String message = assertThrows(type, () -> cube.openCubeReport(path.toString())).getMessage();
      assertTrue(message.contains(path.toString()) && message.contains(cause), message);
      assertFalse(cube.isLoading());
    }
  }

  @Test
  void whatIsNoFileIsNotFound() {
    assertRefused(FileNotFoundException.class, folder.resolve("absent.cubex"), "No such file");
    assertRefused(FileNotFoundException.class, folder, "folder");
  }

  @Test
  void badDefinitionsAreBadSyntax() throws Exception {
    assertRefused(BadSyntaxException.class, write("some notes"), "not a Cube report");
    assertRefused(
        BadSyntaxException.class,
        write(sample().replace("calleeId=\"3\"", "calleeId=\"9\"")),
        "anchor.xml");
  }

  @Test
  void badMembersAreBadLayout() throws Exception {
    Class<BadCubeReportLayoutException> layout = BadCubeReportLayoutException.class;
    assertRefused(layout, write(""), "empty");
    assertRefused(layout, write(sample().substring(0, 300)), "cut off");
    assertRefused(layout, write(sample().substring(0, sample().indexOf("<cnode"))), "cut off");
    assertRefused(layout, write(sample().replace("anchor.xml", "anchro.xml")), "no anchor.xml");
    assertRefused(layout, write(sample().replace("CUBEX.DATA", "CUBEX.ATAD")), "metric 'time'");
    assertRefused(layout, write(sample().replace("CUBEX.INDEX", "CUBEX.XEDNI")), "metric 'time'");
  }

  @Test
  void aMetricWithoutItsIndexIsBadLayout() throws Exception {
    Path path = write(sample().replace("0.index", "0.other"));
    assertRefused(BadCubeReportLayoutException.class, path, "0.index is missing");
  }

  @Test
  void aFileThatIsCutWhileOpenThrows() throws Exception {
    Path path = write(sample());
    try (Cube cube = Fixtures.open(path)) {
      write("");
      Exception error =
          assertThrows(
              ReportReadException.class, () -> cube.get_sev(cube.get_met("time"), INCLUSIVE));
      assertTrue(error.getMessage().matches(".*damaged.cubex.*has changed.*"), error.getMessage());
    }
  }

  @Test
  void aFileThatIsReplacedWhileOpenKeepsItsValues() throws Exception {
    Path path = write(sample());
    try (Cube cube = Fixtures.open(path)) {
      Files.copy(Fixtures.report("described"), path, StandardCopyOption.REPLACE_EXISTING);
      assertEquals(3441, cube.get_sev(cube.get_met("time"), INCLUSIVE));
    }
  }
}
