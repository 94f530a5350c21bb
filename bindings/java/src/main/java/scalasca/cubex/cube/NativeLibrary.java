package scalasca.cubex.cube;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;

/** Loads the native library: the one that a system property names, or else the one in the jar. */
final class NativeLibrary {
  private static final String PROPERTY = "cube.native.library";
  private static final String NO_ACCESS =
      "Java does not allow the Cube library to be loaded; start it with"
          + " --enable-native-access=ALL-UNNAMED or, if CubeReader.jar is on the module path, with"
          + " --enable-native-access=scalasca.cubex.cube";
  private static boolean isLoaded;

  private NativeLibrary() {}

  static synchronized void load() {
    if (isLoaded) {
      return;
    }
    String chosen = System.getProperty(PROPERTY);
    try {
      if (chosen != null) {
        System.load(new File(chosen).getAbsolutePath());
      } else {
        loadFromJar();
      }
    } catch (RuntimeException e) {
      // The class is named as a text, since Java 8 lacks it.
      if (!"java.lang.IllegalCallerException".equals(e.getClass().getName())) {
        throw e;
      }
      throw (Error) new UnsatisfiedLinkError(NO_ACCESS).initCause(e);
    }
    isLoaded = true;
  }

  /** Each class loader gets a copy of its own, which is deleted as soon as it is loaded. */
  private static void loadFromJar() {
    String name = System.mapLibraryName("cuber_java");
    String resource = System.getProperty("os.arch") + "/" + name;
    try (InputStream library = open(resource)) {
      File copy = new File(createPrivateFolder(), name);
      try {
        write(library, copy);
        System.load(copy.getAbsolutePath());
      } finally {
        copy.delete();
        copy.getParentFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      String advice =
          "; set java.io.tmpdir to a folder that may hold programs, or "
              + PROPERTY
              + " to the path of "
              + name;
      throw (Error)
          new UnsatisfiedLinkError("cannot load the Cube library: " + e + advice).initCause(e);
    }
  }

  private static InputStream open(String resource) throws IOException {
    URL url = NativeLibrary.class.getResource(resource);
    if (url == null) {
      throw new FileNotFoundException("the jar has no " + resource);
    }
    URLConnection connection = url.openConnection();
    // A cached jar is shared by all class loaders, and closed by the first that closes.
    connection.setUseCaches(false);
    return connection.getInputStream();
  }

  /**
   * Creating a folder fails if the name is taken, so the name need not be secret. That saves the
   * start of the random generator behind {@code createTempDirectory}, which costs more than an
   * open.
   */
  private static File createPrivateFolder() throws IOException {
    File folder = new File(System.getProperty("java.io.tmpdir"), "cuber-" + System.nanoTime());
    try {
      Files.createDirectory(
          folder.toPath(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      return folder;
    } catch (FileAlreadyExistsException e) {
      return Files.createTempDirectory(folder.toPath().getParent(), "cuber-").toFile();
    }
  }

  private static void write(InputStream library, File copy) throws IOException {
    try (OutputStream out = new FileOutputStream(copy)) {
      byte[] buffer = new byte[1 << 16];
      for (int count = library.read(buffer); count >= 0; count = library.read(buffer)) {
        out.write(buffer, 0, count);
      }
    }
  }
}
