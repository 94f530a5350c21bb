package scalasca.cubex.cube.services;

import java.io.File;
import javax.swing.filechooser.FileFilter;

/** Lets a file chooser show folders and reports. */
public class CubeFileFilter extends FileFilter {
  /** The suffix of a CUBE3 report. */
  public static final String cube = ".cube";

  /** The suffix of a gzipped CUBE3 report. */
  public static final String cubegz = ".cube.gz";

  /** The suffix of a CUBE4 report. */
  public static final String cubex = ".cubex";

  /** Creates the filter. */
  public CubeFileFilter() {}

  @Override
  public boolean accept(File file) {
    String name = file.getName();
    return name.endsWith(cubex)
        || name.endsWith(cube)
        || name.endsWith(cubegz)
        || file.isDirectory();
  }

  @Override
  public String getDescription() {
    return "Cube reports (*.cube, *.cube.gz, *.cubex)";
  }
}
