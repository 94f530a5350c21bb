package scalasca.cubex.cube;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A grid on which locations are placed. */
public class Cartesian {
  private final int dimensions;
  private final ArrayList<Integer> sizes;
  private final ArrayList<Boolean> periodic;
  private final String[] dimensionNames;
  private String name = "";

  // The file's cells stay in two flat arrays; a list is made for a location that is asked about.
  private final int[] placed;
  private final int[] cells;
  private final Map<Integer, ArrayList<Integer>> lists = new HashMap<>();

  /** Takes the ascending ids of the placed locations, and their cells one after the other. */
  Cartesian(
      int dimensions,
      ArrayList<Integer> sizes,
      ArrayList<Boolean> periodic,
      int[] placed,
      int[] cells) {
    this.dimensions = dimensions;
    this.sizes = sizes;
    this.periodic = periodic;
    this.dimensionNames = new String[dimensions];
    this.placed = placed;
    this.cells = cells;
  }

  /** Returns the name, or "". */
  public String get_name() {
    return name;
  }

  /** Changes the name. */
  public void set_name(String name) {
    this.name = name;
  }

  /** Returns the number of dimensions. */
  public int get_ndim() {
    return dimensions;
  }

  /** Returns the size of each dimension. */
  public ArrayList<Integer> get_dimv() {
    return sizes;
  }

  /** Returns whether each dimension wraps around. */
  public ArrayList<Boolean> get_periodv() {
    return periodic;
  }

  private boolean has(int dimension) {
    return dimension >= 0 && dimension < dimensions;
  }

  /** Returns a dimension's name: null if it has none, and "" if there is no such dimension. */
  public String get_dim_name(int dimension) {
    return has(dimension) ? dimensionNames[dimension] : "";
  }

  /** Names a dimension, or returns false if there is no such dimension. */
  public boolean set_dim_name(int dimension, String name) {
    if (has(dimension)) {
      dimensionNames[dimension] = name;
    }
    return has(dimension);
  }

  /** Names all dimensions, or returns false if the list has another length. */
  public boolean set_namedims(ArrayList<String> names) {
    if (names.size() == dimensions) {
      names.toArray(dimensionNames);
    }
    return names.size() == dimensions;
  }

  /** Returns a location's cell, or else that of its group or node, or else an empty list. */
  public synchronized ArrayList<Integer> get_coordv(Location location) {
    ArrayList<Integer> cell = lists.get(location.getId());
    if (cell == null) {
      cell = new ArrayList<>(dimensions);
      int position = Arrays.binarySearch(placed, location.getId());
      if (position >= 0) {
        for (int axis = 0; axis < dimensions; axis++) {
          cell.add(cells[position * dimensions + axis]);
        }
        lists.put(location.getId(), cell);
      }
    }
    return cell;
  }

  /** Puts a location into a cell. */
  public synchronized void def_coords(Location location, ArrayList<Integer> cell) {
    lists.put(location.getId(), cell);
  }
}
