package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Assumptions;

/** Finds reports and outside material, and says so when it is absent. */
final class Fixtures {
  static final Path REPOSITORY = Paths.get(System.getProperty("cube.repository"));
  static final Path JAR = Paths.get(System.getProperty("cube.build"), "CubeReader.jar");

  private Fixtures() {}

  /** A report that cuber-java's example test_reports has written. */
  static Path report(String name) {
    return JAR.resolveSibling("fixtures").resolve(name + ".cubex");
  }

  static Cube open(String name) throws Exception {
    return open(report(name));
  }

  static Cube open(Path path) throws Exception {
    Cube cube = new Cube();
    cube.openCubeReport(path.toString());
    return cube;
  }

  static Path corpus() {
    String named = System.getenv("CUBE_CORPUS");
    if (named == null) {
      return present(
          REPOSITORY.resolve("../shared/corpus"), "no corpus of real reports; set CUBE_CORPUS");
    }
    Path corpus = REPOSITORY.resolve(named);
    assertTrue(Files.exists(corpus), corpus + " is missing");
    return corpus;
  }

  static Path corpusReport(String name) {
    return corpus()
        .resolve("reports")
        .resolve(name + (name.startsWith("cube3-") ? ".cube" : ".cubex"));
  }

  /** The corpus's files of expected results with this suffix, by the name of their report. */
  static Map<String, Path> expected(String suffix) {
    Map<String, Path> files = new TreeMap<>();
    for (File file : corpus().resolve("expected").toFile().listFiles()) {
      if (file.getName().endsWith(suffix)) {
        files.put(file.getName().replace(suffix, ""), file.toPath());
      }
    }
    assertFalse(files.isEmpty());
    return files;
  }

  /** A jar of the original software, or null if this machine has none. */
  static Path findOriginal(String jar) {
    String root = System.getenv("CUBE_ORIGINALS");
    Path path = root == null ? null : Paths.get(root, "java", jar);
    return path != null && Files.exists(path) ? path : null;
  }

  static Path original(String jar) {
    return present(findOriginal(jar), "no " + jar + "; set CUBE_ORIGINALS");
  }

  static Path present(Path path, String otherwise) {
    boolean isPresent = path != null && Files.exists(path);
    if (!isPresent) {
      System.err.println("SKIPPED a Java test: " + otherwise);
    }
    Assumptions.assumeTrue(isPresent, otherwise);
    return path;
  }

  static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }
}
