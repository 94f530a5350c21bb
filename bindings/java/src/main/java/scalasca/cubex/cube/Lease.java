package scalasca.cubex.cube;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;

/** Frees a native report when it is closed or no longer reachable. */
final class Lease extends WeakReference<NativeReport> implements Runnable {
  /** A report weighs 1 for its open file, and 1 for about each megabyte of definitions. */
  private static final int ENTITIES_PER_WEIGHT = 1 << 15;

  private static final long CROWDED_AT_LEAST = 256;
  private static final long IDLE_CHECK_MILLISECONDS = 2000;

  private static final ReferenceQueue<NativeReport> DROPPED = new ReferenceQueue<>();
  private static final Set<Lease> RUNNING = new HashSet<>();
  private static long totalWeight;
  private static long crowdedAt = CROWDED_AT_LEAST;
  private static boolean isWatched;

  private final long handle;
  private long weight;

  private Lease(NativeReport report, long handle) {
    super(report, DROPPED);
    this.handle = handle;
  }

  static synchronized Lease start(NativeReport report, long handle) {
    Lease lease = new Lease(report, handle);
    RUNNING.add(lease);
    lease.weigh(0);
    if (!isWatched) {
      java.lang.Thread watcher = new java.lang.Thread(lease, "Cube report clean-up");
      watcher.setDaemon(true);
      watcher.start();
      isWatched = true;
    }
    return lease;
  }

  /**
   * The garbage collector sees neither open files nor native memory, so it may never run for a
   * program that drops report after report. This asks it to, as direct buffers do.
   */
  static synchronized void reclaimIfCrowded() {
    if (totalWeight < crowdedAt) {
      return;
    }
    System.gc();
    for (Lease lease : new ArrayList<>(RUNNING)) {
      if (lease.get() == null) {
        lease.end();
      }
    }
    crowdedAt = CROWDED_AT_LEAST + 2 * totalWeight;
  }

  void weigh(long entities) {
    synchronized (Lease.class) {
      totalWeight -= weight;
      weight = 1 + entities / ENTITIES_PER_WEIGHT;
      totalWeight += weight;
    }
  }

  void end() {
    synchronized (Lease.class) {
      if (!RUNNING.remove(this)) {
        return;
      }
      totalWeight -= weight;
    }
    NativeReport.release(handle);
  }

  /** Ends all dropped leases. It stops when none is left, so that the classes can be unloaded. */
  @Override
  public void run() {
    while (keepsWatching()) {
      try {
        Lease dropped = (Lease) DROPPED.remove(IDLE_CHECK_MILLISECONDS);
        if (dropped != null) {
          dropped.end();
        }
      } catch (InterruptedException ignored) {
        // Reports that are still open need the watcher as before.
      }
    }
  }

  private static synchronized boolean keepsWatching() {
    isWatched = !RUNNING.isEmpty();
    return isWatched;
  }
}
