package scalasca.cubex.cube;

import java.util.HashMap;
import java.util.Map;

/** A call path: a node of the call tree. */
public class Cnode extends NamedVertex {
  private final Region callee;
  private final String module;
  private final int line;
  private Map<String, String> texts;
  private Map<String, Long> numbers;

  Cnode(Place place, Region callee, String module, int line) {
    super(place, callee.getName());
    this.callee = callee;
    this.module = module;
    this.line = line;
  }

  /** Returns the region that is called. */
  public Region getRegion() {
    return callee;
  }

  /** Returns the source file of the call site, or "". */
  public String getMod() {
    return module;
  }

  /** Returns the line of the call site, or -1. */
  public int getLine() {
    return line;
  }

  /** Returns the live map of the string parameters. */
  public synchronized Map<String, String> get_str_parameters() {
    if (texts == null) {
      texts = new HashMap<>();
    }
    return texts;
  }

  /** Returns the live map of the numeric parameters, whose fractions are cut off. */
  public synchronized Map<String, Long> get_num_parameters() {
    if (numbers == null) {
      numbers = new HashMap<>();
    }
    return numbers;
  }

  /** Returns a string parameter, or null. */
  public String get_str_parameter(String key) {
    return get_str_parameters().get(key);
  }

  /** Returns a numeric parameter, or throws {@link NullPointerException} if there is none. */
  public long get_num_parameter(String key) {
    return get_num_parameters().get(key);
  }

  /** Sets a string parameter. */
  public void add_str_parameter(String key, String value) {
    get_str_parameters().put(key, value);
  }

  /** Sets a numeric parameter. */
  public void add_num_parameter(String key, long value) {
    get_num_parameters().put(key, value);
  }

  /** Sets several string parameters. */
  public void add_str_parameters(Map<String, String> parameters) {
    get_str_parameters().putAll(parameters);
  }

  /** Sets several numeric parameters. */
  public void add_num_parameters(Map<String, Long> parameters) {
    get_num_parameters().putAll(parameters);
  }
}
