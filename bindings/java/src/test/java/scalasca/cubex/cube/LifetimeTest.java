package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static scalasca.cubex.cube.CubeCalculationFlavour.INCLUSIVE;

import java.io.FileNotFoundException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifetimeTest {
  @TempDir Path folder;

  @Test
  void useAfterCloseThrows() throws Exception {
    Cube cube = Fixtures.open("sample");
    Metric time = cube.get_met("time");
    assertEquals(3441, cube.get_sev(time, INCLUSIVE));
    cube.close();
    cube.close();
    assertEquals("sec", time.getUOM());
    assertThrows(IllegalStateException.class, () -> cube.get_sev(time, INCLUSIVE));
    assertThrows(IllegalStateException.class, cube::get_cnodev);
  }

  @Test
  void aSecondOpenReplacesTheReportUnlessItFails() throws Exception {
    try (Cube cube = Fixtures.open("described")) {
      cube.openCubeReport(Fixtures.report("sample").toString());
      assertThrows(FileNotFoundException.class, () -> cube.openCubeReport("absent"));
      assertNull(cube.get_attr("machine"));
      ValuesTest.assertWorkedExample(cube, cube.get_met("time"));
    }
  }

  @Test
  void everyMethodRefusesAMetricThatIsNullOrForeign() throws Exception {
    try (Cube cube = Fixtures.open("sample");
        Cube other = Fixtures.open("sample");
        Cube unopened = new Cube()) {
      Metric foreign = other.get_met("time");
      int methods = 0;
      for (Method method : Cube.class.getMethods()) {
        if (method.getParameterCount() > 0 && method.getParameterTypes()[0] == Metric.class) {
          methods++;
          String cause = "the metric 'time' belongs to another report";
          assertEquals(cause, refusal(method, cube, foreign));
          assertEquals(cause, refusal(method, unopened, foreign));
          assertEquals("the metric is null", refusal(method, cube, null));
        }
      }
      assertEquals(23, methods);
      Cnode main = other.get_cnodev().get(0);
      assertThrows(
          IllegalArgumentException.class, () -> other.get_sev(foreign, main, (Location) null));
    }
  }

  private static String refusal(Method method, Cube cube, Metric metric) {
    Object[] arguments = Arrays.copyOf(new Object[] {metric}, method.getParameterCount());
    Throwable cause =
        assertThrows(InvocationTargetException.class, () -> method.invoke(cube, arguments))
            .getCause();
    assertEquals(IllegalArgumentException.class, cause.getClass(), method.toString());
    return cause.getMessage();
  }

  @Test
  void anEntityKeepsItsReportOpen() throws Exception {
    Cube cube = Fixtures.open("sample");
    Metric time = cube.get_met("time");
    Cnode main = cube.get_cnodev().get(0);
    for (int opens = 0; opens < 600; opens++) {
      cube = Fixtures.open("sample");
    }
    assertEquals(1665, time.get_sev(main, INCLUSIVE).getDouble());
  }

  @Test
  void memoryAndFilesStayFlatWithOrWithoutClose() throws Exception {
    Fixtures.present(Paths.get("/proc/self/statm"), "no /proc to measure memory with");
    Program churn = new Program(folder, "Churn.java", Fixtures.JAR);
    for (String mode : new String[] {"close", "drop"}) {
      // A heap of fixed size and the small compiler, so that only a leak can make the process grow.
      String output =
          churn.run(
              "-Xms32m",
              "-Xmx32m",
              "-XX:+AlwaysPreTouch",
              "-XX:TieredStopAtLevel=1",
              Fixtures.report("sample"),
              mode);
      long[] figures = Stream.of(output.trim().split("\\s")).mapToLong(Long::parseLong).toArray();
      assertTrue(figures[2] - figures[0] < 8_000 && figures[3] < 400, mode + ": " + output);
    }
  }

  @Test
  void everyNativeMethodPassesTheJniChecks() throws Exception {
    String output =
        new Program(folder, "EveryNative.java", Fixtures.JAR).run(Fixtures.report("sample"));
    assertEquals("145.0\na location or a group needs a parent\nnot found\n", output);
  }

  @Test
  void aPropertyNamesTheLibraryWhereNoneCanBeUnpacked() throws Exception {
    Program program = new Program(folder, "EveryNative.java", Fixtures.JAR);
    String noFolder = "-Djava.io.tmpdir=" + folder.resolve("absent");
    Path sample = Fixtures.report("sample");
    Error failure = assertThrows(AssertionError.class, () -> program.run(noFolder, sample));
    assertTrue(failure.getMessage().contains("cube.native.library"), failure.getMessage());
    Path built = Fixtures.REPOSITORY.resolve(System.getProperty("cube.built"));
    Path library = built.resolve(System.mapLibraryName("cuber_java"));
    assertTrue(
        program.run(noFolder, "-Dcube.native.library=" + library, sample).startsWith("145.0"));
  }

  @Test
  void processesAndClassLoadersLoadAtOnceAndLeaveNothing() throws Exception {
    Program program = new Program(folder, "EveryNative.java", Fixtures.JAR);
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    Callable<Boolean> process =
        () ->
            program
                .run("-Djava.io.tmpdir=" + scratch, Fixtures.report("sample"))
                .startsWith("145.0");
    Callable<Boolean> loader =
        () -> {
          try (URLClassLoader own =
                  new URLClassLoader(new URL[] {Fixtures.JAR.toUri().toURL()}, null);
              AutoCloseable cube =
                  (AutoCloseable)
                      own.loadClass(Cube.class.getName()).getConstructor().newInstance()) {
            cube.getClass()
                .getMethod("openCubeReport", String.class)
                .invoke(cube, Fixtures.report("sample").toString());
            return ((List<?>) cube.getClass().getMethod("get_cnodev").invoke(cube)).size() == 5;
          }
        };
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Future<Boolean> works :
        pool.invokeAll(Arrays.asList(process, process, process, loader, loader))) {
      assertTrue(works.get());
    }
    pool.shutdown();
    assertEquals(0, scratch.toFile().list().length);
  }
}
