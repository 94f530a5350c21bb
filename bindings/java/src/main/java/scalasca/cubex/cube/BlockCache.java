package scalasca.cubex.cube;

import java.util.ArrayDeque;
import java.util.Iterator;

/**
 * Bounds the blocks of all reports together; the oldest goes first. The bound starts small, so that
 * one pass over a report stays cheap, and grows as blocks are needed a second time.
 */
final class BlockCache {
  static final long LIMIT = Runtime.getRuntime().maxMemory() / 4;
  private static final long START = Math.min(LIMIT, 4 << 20);

  private static final ArrayDeque<Block> BLOCKS = new ArrayDeque<>();
  private static long budget = START;
  private static long used;

  /** The words of a block that nobody can read any more. A new array would cost its page faults. */
  private static long[] spare;

  private BlockCache() {}

  /** Makes room for more, or returns false if the cache is as large as it gets. */
  static synchronized boolean grow(long bytes) {
    budget = Math.min(LIMIT, budget + 2 * bytes);
    return budget < LIMIT;
  }

  /** Returns null if there is none. */
  static synchronized long[] takeSpare() {
    long[] taken = spare;
    spare = null;
    return taken;
  }

  static synchronized void admit(Block block) {
    used += block.bytes();
    while (used > budget && !BLOCKS.isEmpty()) {
      Block oldest = BLOCKS.removeFirst();
      release(oldest);
      spare = oldest.readers.areOnlyThisThread() ? oldest.words : null;
    }
    BLOCKS.addLast(block);
    block.home[block.slot] = block;
  }

  static synchronized void evictAll(Block[] home) {
    for (Iterator<Block> blocks = BLOCKS.iterator(); blocks.hasNext(); ) {
      Block block = blocks.next();
      if (block.home == home) {
        blocks.remove();
        release(block);
      }
    }
    if (BLOCKS.isEmpty()) {
      budget = START;
      spare = null;
    }
  }

  private static void release(Block block) {
    used -= block.bytes();
    if (block.home[block.slot] == block) {
      block.home[block.slot] = null;
    }
  }
}
