package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that are compiled against jCubeR give the same on both jars. */
class OriginalTest {
  private static final String PACKAGE = "scalasca.cubex.cube.";

  /** Classes that belong to jCubeR's parser and storage. */
  private static final String INTERNAL_CLASS =
      ".*(\\$|cubeparser|Matrix|\\.index\\.(?!IndexType)|\\.data\\.(?!value)|Cnodes|transformation).*";

  /** Members that are public in jCubeR only so that its parser reaches them. */
  private static final String INTERNAL_MEMBER =
      "[A-Za-z]+\\.(<init>|init|createDataMatrix|createEnumeration)\\(.*"
          + "|Cube\\.def_(?!cnode|cart)[^(]*\\((?!.*String).*|.*(Endianess|DataInputStream|getIndexType).*|services.ProgressReportContext.*";

  @TempDir Path folder;

  @Test
  void everyIntendedMemberIsThere() throws Exception {
    Path jar = Fixtures.original("CubeReader.jar");
    Set<String> missing = new TreeSet<>();
    try (ZipFile zip = new ZipFile(jar.toFile());
        URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName().replace('/', '.').replace(".class", "");
        if (name.startsWith(PACKAGE)
            && entry.getName().endsWith(".class")
            && !name.matches(INTERNAL_CLASS)) {
          missing.addAll(members(loader.loadClass(name)));
          missing.removeAll(members(Class.forName(name)));
        }
      }
    }
    assertTrue(
        missing.removeIf(
            member -> member.matches(INTERNAL_MEMBER) && !member.startsWith("Cube.<init>")));
    assertEquals(Collections.emptySet(), missing);
  }

  /** All that linking and compiling see: supertypes, fields, constructors and methods. */
  private static Set<String> members(Class<?> type) {
    Set<String> members = new HashSet<>();
    String prefix = type.getName().substring(PACKAGE.length()) + ".";
    for (Class<?> above = type; above != null; above = above.getSuperclass()) {
      members.add(prefix + "is " + above);
      Stream.of(above.getInterfaces()).forEach(face -> members.add(prefix + "is " + face));
    }
    members.add(
        prefix
            + Modifier.isPublic(type.getModifiers())
            + (!type.isEnum() && Modifier.isFinal(type.getModifiers())));
    if (type.isEnum()) {
      members.add(prefix + Arrays.toString(type.getEnumConstants()));
    }
    Stream.of(type.getFields()).forEach(field -> members.add(prefix + field));
    Stream.of(type.getConstructors())
        .forEach(
            made -> members.add(prefix + "<init>(" + Arrays.toString(made.getParameterTypes())));
    for (Method method : type.getMethods()) {
      if (method.getReturnType() != Object.class || !method.isBridge()) {
        Object thrown =
            Stream.of(method.getExceptionTypes())
                .map(Class::getName)
                .sorted()
                .collect(Collectors.toList());
        members.add(
            prefix
                + method.getName()
                + "("
                + Arrays.toString(method.getParameterTypes())
                + method.getReturnType()
                + Modifier.isStatic(method.getModifiers())
                + thrown);
      }
    }
    return members;
  }

  /** Against jCubeR where that is present, since users do not compile their programs again. */
  private Program compile(String source) {
    Path jCubeR = Fixtures.findOriginal("CubeReader.jar");
    return new Program(folder, source, jCubeR == null ? Fixtures.JAR : jCubeR);
  }

  /** Without the path of the sample, and without its minima of nothing, a listed difference. */
  private static String comparable(String output) {
    String sample = Fixtures.report("sample").toString();
    return output.replace(sample, "sample").replaceAll("sum\\.min_time.*\n", "");
  }

  @Test
  void clientsPrintWhatWasRecordedOnJCubeR() throws Exception {
    Path sample = Fixtures.report("sample");
    Path jCubeR = Fixtures.findOriginal("CubeReader.jar");
    for (String source : Arrays.asList("tests/clients/JavaWalk.java", "Dump.java")) {
      Program program = compile(source);
      String name = source.replaceAll(".*/|\\.java", "");
      Path record = Fixtures.REPOSITORY.resolve("tests/answers/java-" + name + ".txt");
      if (jCubeR != null) {
        Path[] theirs = {jCubeR, Fixtures.original("xerces.jar")};
        String fresh = comparable(program.runOn(theirs, sample));
        if (System.getenv("CUBE_RECORD") != null) {
          Files.write(record, fresh.getBytes(StandardCharsets.UTF_8));
        }
        assertEquals(Fixtures.read(record), fresh, "jCubeR has another answer to " + name);
      }
      assertEquals(Fixtures.read(record), comparable(program.run(sample)));
    }
  }

  @Test
  void javaWalkPrintsWhatItDoesOnJCubeR() throws Exception {
    Program walk = compile("tests/clients/JavaWalk.java");
    for (Map.Entry<String, Path> expected : Fixtures.expected(".java.txt").entrySet()) {
      assertEquals(
          Fixtures.read(expected.getValue()),
          walk.run(Fixtures.corpusReport(expected.getKey())),
          expected.getKey());
    }
  }

  @Test
  void gettersAndAggregatesAgree() throws Exception {
    assertAgree(
        "Dump.java",
        "heat-4x2",
        "heat-iterations",
        "scorep80dev-cuda-params",
        "be-fujitsu-btmz-scout",
        "be-bgq-blast-64",
        "v43-scorep13-zlib-gzanchor",
        "cube430-example-summary");
  }

  @Test
  void paraProfLoadsTheSameValues() throws Exception {
    assertAgree(
        "ParaProfDump.java",
        "heat-4x2",
        "heat-tuple",
        "scorep71-hatchet-cpi",
        "scorep80dev-cuda-params",
        "v43-scorep13-zlib-gzanchor");
  }

  private void assertAgree(String source, String... reports) throws Exception {
    Path charts =
        Paths.get(
            org.jfree.chart.JFreeChart.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    Path paraProf = Fixtures.original("perfdmf.jar");
    Path tau = Fixtures.original("tau-common.jar");
    Path[] theirs = {
      charts, paraProf, tau, Fixtures.original("CubeReader.jar"), Fixtures.original("xerces.jar")
    };
    Program program = new Program(folder, source, theirs);
    Object[] paths = Stream.of(reports).map(Fixtures::corpusReport).toArray();
    String[] expected = fields(program.runOn(theirs, paths));
    String[] actual =
        fields(program.runOn(new Path[] {charts, paraProf, tau, Fixtures.JAR}, paths));
    assertTrue(expected.length > 10_000);
    for (int at = 0; at < Math.min(expected.length, actual.length); at++) {
      if (!expected[at].equals(actual[at])) {
        String number = "-?\\d+\\.\\d+(E-?\\d+)?";
        assertTrue(
            expected[at].matches(number) && actual[at].matches(number),
            expected[at] + " / " + actual[at]);
        double value = Double.parseDouble(expected[at]);
        assertEquals(
            value, Double.parseDouble(actual[at]), 1e-9 * (1 + Math.abs(value)), "field " + at);
      }
    }
    assertEquals(expected.length, actual.length);
  }

  /** ParaProf prints how long it took. */
  private static String[] fields(String output) {
    return output.replaceAll("(?m)^Time to process.*$", "").split("[\t\n]");
  }
}
