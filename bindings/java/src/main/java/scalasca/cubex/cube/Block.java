package scalasca.cubex.cube;

/** Some columns of consecutive rows of a table. */
final class Block {
  /** What a block costs beyond its words, roughly. */
  private static final int OVERHEAD_BYTES = 256;

  final Readers readers;
  final Block[] home;
  final int slot;
  final long[] words;
  final int firstColumn;
  final int endColumn;
  final int width;

  /** A cell is at {@code row * width + column - origin}. That holds even if the terms overflow. */
  final int origin;

  Block(
      Readers readers,
      Block[] home,
      int slot,
      long[] words,
      int firstRow,
      int firstColumn,
      int width) {
    this.readers = readers;
    this.home = home;
    this.slot = slot;
    this.words = words;
    this.firstColumn = firstColumn;
    this.endColumn = firstColumn + width;
    this.width = width;
    this.origin = firstRow * width + firstColumn;
  }

  long bytes() {
    return (long) words.length * Long.BYTES + OVERHEAD_BYTES;
  }
}
