package scalasca.cubex.cube;

/** Who reads a table. The cache keeps this with each block, so it must not lead to the report. */
final class Readers {
  private final java.lang.Thread first = java.lang.Thread.currentThread();

  /** Whether another thread has read, too. It is set under the lock of the cache. */
  private volatile boolean areSeveral;

  /** A thread calls this before it reads a block. */
  void announce() {
    if (java.lang.Thread.currentThread() != first && !areSeveral) {
      synchronized (BlockCache.class) {
        areSeveral = true;
      }
    }
  }

  /** Whether no thread but the present one can be reading a block. Needs the lock of the cache. */
  boolean areOnlyThisThread() {
    return !areSeveral && java.lang.Thread.currentThread() == first;
  }
}
