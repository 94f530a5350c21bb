package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client that is compiled on its own and runs in a JVM of its own, under -Xcheck:jni. */
final class Program {
  private final Path folder;
  private final String name;

  Program(Path folder, String source, Path... libraries) {
    this.folder = folder;
    Path file =
        Fixtures.REPOSITORY.resolve(
            source.contains("/") ? source : "bindings/java/src/test/programs/" + source);
    name = file.getFileName().toString().replace(".java", "");
    String[] arguments = {"-d", folder.toString(), "-cp", classPath(libraries), file.toString()};
    assertEquals(
        0, javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
  }

  private String classPath(Path... libraries) {
    return Stream.concat(Stream.of(folder), Stream.of(libraries))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Runs on our jar alone. Arguments that start with a dash are for the JVM. */
  String run(Object... arguments) throws Exception {
    return runOn(new Path[] {Fixtures.JAR}, arguments);
  }

  /** Returns the standard output, which is also where -Xcheck:jni complains. */
  String runOn(Path[] libraries, Object... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(
        command,
        "-Xcheck:jni",
        "-Duser.language=en",
        "-Dfile.encoding=UTF-8",
        "-cp",
        classPath(libraries));
    Stream.of(arguments)
        .map(String::valueOf)
        .filter(word -> word.startsWith("-"))
        .forEach(command::add);
    command.add(name);
    Stream.of(arguments)
        .map(String::valueOf)
        .filter(word -> !word.startsWith("-"))
        .forEach(command::add);
    Path out = Files.createTempFile(folder, "out", "");
    Path err = Files.createTempFile(folder, "err", "");
    java.lang.Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    boolean hasEnded = process.waitFor(5, TimeUnit.MINUTES);
    process.destroyForcibly();
    assertTrue(hasEnded, name + " hangs");
    assertEquals(0, process.exitValue(), Fixtures.read(err));
    return Fixtures.read(out);
  }
}
