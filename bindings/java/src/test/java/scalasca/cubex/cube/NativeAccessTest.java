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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From version 24 on, Java wants to be told who may load native code. */
class NativeAccessTest {
  private static final String DENY = "--illegal-native-access=deny";
  private static final String ENABLE = "--enable-native-access=ALL-UNNAMED";

  @TempDir Path folder;

  /** The newest JDK in /usr/lib/jvm, if it is of version 24 or later. */
  private static Path recentJava() throws Exception {
    Path newest = null;
    int highest = 23;
    File[] homes = new File("/usr/lib/jvm").listFiles();
    for (File home : homes == null ? new File[0] : homes) {
      Path release = home.toPath().resolve("release");
      String facts = Files.exists(release) ? Fixtures.read(release) : "";
      Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(facts);
      if (version.find() && Integer.parseInt(version.group(1)) > highest) {
        highest = Integer.parseInt(version.group(1));
        newest = Paths.get(home.getPath(), "bin", "java");
      }
    }
    return Fixtures.present(newest, "no JDK 24 or later in /usr/lib/jvm");
  }

  /** All that the manual's example prints, errors included. */
  private String outputWith(String... flags) throws Exception {
    List<String> command = new ArrayList<>();
    Collections.addAll(command, recentJava().toString(), "-Duser.language=en");
    Collections.addAll(command, flags);
    Collections.addAll(command, "-cp", folder + File.pathSeparator + Fixtures.JAR, "Hotspots");
    command.add(Fixtures.report("sample").toString());
    Path out = folder.resolve("output");
    new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(out.toFile())
        .start()
        .waitFor();
    return Fixtures.read(out);
  }

  @Test
  void theFlagSilencesARecentJavaAndARefusalNamesIt() throws Exception {
    Program example = new Program(folder, "bindings/java/examples/Hotspots.java", Fixtures.JAR);
    String expected = example.run(Fixtures.report("sample"));
    assertTrue(outputWith().endsWith(expected));
    assertEquals(expected, outputWith(DENY, ENABLE));
    String refusal = outputWith(DENY);
    assertTrue(refusal.contains("start it with " + ENABLE), refusal);
  }
}
