package scalasca.cubex.cube;

import scalasca.cubex.cube.datalayout.data.value.Value;

/**
 * One view of a metric's values, fetched from the native report a block of rows at a time.
 *
 * <p>Reading takes no lock: a block never changes while a thread can read it, and threads that miss
 * together fetch it twice.
 */
final class Table {
  // A key is these flags plus one shape. The native library takes it apart in tables.rs.
  static final int WITH_CALLEES = 1;
  static final int WITHOUT_CHILD_METRICS = 2;
  static final int WITH_FIELDS = 4;
  static final int INTERPRETED = 8;
  static final int CALLS_BY_LOCATION = 0;
  static final int CALLS_BY_SYSTEM = 1 << 4;
  static final int CALL_TOTALS = 2 << 4;
  static final int PROGRAM_TOTAL = 3 << 4;
  static final int REGION_TOTALS = 4 << 4;
  static final int KEYS = 5 << 4;

  /** A block fits the processor's cache and is no huge object to the garbage collector. */
  private static final int BLOCK_WORDS = 1 << 14;

  /** A table of sums with up to this many columns is one block, made in one pass per column. */
  private static final int FEW_COLUMNS = 8;

  private final Metric metric;
  private final int key;
  private final int rows;
  private final int columns;
  private final int fields;

  /** A block has two to the power of this many rows. */
  private final int shift;

  private final Block[] blocks;

  /** For each block, one more than the column at which it was last missed, or 0. */
  private final int[] missedAt;

  private int lastMissed = -1;

  private final Readers readers = new Readers();

  Table(Metric metric, int key) {
    this.metric = metric;
    this.key = key;
    Contents owner = metric.owner;
    int shape = key & ~(WITH_CALLEES | WITHOUT_CHILD_METRICS | WITH_FIELDS | INTERPRETED);
    boolean byLocation = shape == CALLS_BY_LOCATION;
    int parts = shape == CALLS_BY_SYSTEM ? owner.nodes.count + owner.groups.count : 1;
    rows =
        shape == PROGRAM_TOTAL
            ? 1
            : shape < PROGRAM_TOTAL ? owner.cnodes.count : owner.regions.count;
    columns = byLocation ? owner.locations.count : parts;
    fields = (key & WITH_FIELDS) == 0 ? 1 : metric.codec().fields;
    int rowsPerBlock =
        !byLocation && columns <= FEW_COLUMNS
            ? 2 * rows
            : BLOCK_WORDS / Math.max(1, columns * fields);
    shift = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(Math.max(1, rowsPerBlock));
    blocks = new Block[(rows >> shift) + 1];
    missedAt = new int[blocks.length];
  }

  private Block blockAt(int row, int column) {
    readers.announce();
    Block block = blocks[row >> shift];
    return block != null && column >= block.firstColumn && column < block.endColumn
        ? block
        : miss(row >> shift, column);
  }

  double number(int row, int column) {
    Block block = blockAt(row, column);
    return Double.longBitsToDouble(block.words[row * block.width + column - block.origin]);
  }

  Value value(int row, int column) {
    Block block = blockAt(row, column);
    return metric.codec().decode(block.words, (row * block.width + column - block.origin) * fields);
  }

  double[] row(int row) {
    readers.announce();
    Block block = blocks[row >> shift];
    if (block == null || block.width < columns) {
      block = fetch(row >> shift, 0, columns);
    }
    double[] numbers = new double[columns];
    int start = row * columns - block.origin;
    for (int column = 0; column < columns; column++) {
      numbers[column] = Double.longBitsToDouble(block.words[start + column]);
    }
    return numbers;
  }

  double[] firstColumn() {
    double[] numbers = new double[rows];
    for (int row = 0; row < rows; row++) {
      numbers[row] = number(row, 0);
    }
    return numbers;
  }

  long bytesPerColumn() {
    return (long) rows * fields * Long.BYTES;
  }

  /** Makes the metric start afresh, after a change to the report. */
  void discard() {
    metric.forget(key);
    BlockCache.evictAll(blocks);
  }

  /**
   * Fetches the block with this cell. If a loop runs down the columns of more rows than the cache
   * can hold, it fetches a strip of columns so narrow that it fits for all rows.
   */
  private Block miss(int slot, int column) {
    boolean runsDown = missedAt[slot] != 0 && missedAt[slot] != column + 1 && slot != lastMissed;
    boolean isCacheTooSmall =
        missedAt[slot] != 0 && !BlockCache.grow(((long) columns * fields * Long.BYTES) << shift);
    missedAt[slot] = column + 1;
    lastMissed = slot;
    int width = columns;
    if (runsDown && isCacheTooSmall) {
      width =
          (int)
              Math.max(1, Math.min(columns, BlockCache.LIMIT / 2 / metric.owner.bytesPerColumn()));
    }
    int first = column / width * width;
    return fetch(slot, first, Math.min(width, columns - first));
  }

  private Block fetch(int slot, int firstColumn, int width) {
    int firstRow = slot << shift;
    int count = Math.min(1 << shift, rows - firstRow);
    long[] spare = BlockCache.takeSpare();
    long[] words =
        metric.owner.report().cells(metric.index, key, firstRow, count, firstColumn, width, spare);
    Block block = new Block(readers, blocks, slot, words, firstRow, firstColumn, width);
    BlockCache.admit(block);
    return block;
  }
}
