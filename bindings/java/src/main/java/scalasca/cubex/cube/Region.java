package scalasca.cubex.cube;

/** A function, loop or other piece of code. */
public class Region extends NamedVertex {
  private final String mangledName;
  private final String paradigm;
  private final String role;
  private final int firstLine;
  private final int lastLine;
  private final String url;
  private final String description;
  private final String module;

  Region(
      Place place,
      String name,
      String mangledName,
      String paradigm,
      String role,
      int firstLine,
      int lastLine,
      String url,
      String description,
      String module) {
    super(place, name);
    this.mangledName = mangledName;
    this.paradigm = paradigm;
    this.role = role;
    this.firstLine = firstLine;
    this.lastLine = lastLine;
    this.url = url;
    this.description = description;
    this.module = module;
  }

  /** Returns the name as the linker knows it. */
  public String getMangledName() {
    return mangledName;
  }

  /** Returns the programming model, such as {@code mpi}. */
  public String getParadigm() {
    return paradigm;
  }

  /** Returns the part that the region plays, such as {@code function}. */
  public String getRole() {
    return role;
  }

  /** Returns the first line, or -1. */
  public int getStartln() {
    return firstLine;
  }

  /** Returns the last line, or -1. */
  public int getEndln() {
    return lastLine;
  }

  /** Returns the <em>URL</em> of the documentation. For the source file, see {@link #getMod}. */
  public String getSource() {
    return url;
  }

  /** Returns the description. */
  public String getDescription() {
    return description;
  }

  /** Returns the source file or library. */
  public String getMod() {
    return module;
  }
}
