package scalasca.cubex.cube;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import scalasca.cubex.cube.errors.BadCubeReportLayoutException;
import scalasca.cubex.cube.errors.BadSyntaxException;

/**
 * A report in the native library. The methods that use the handle are not static, so that the
 * object stays reachable, and the report open, while they run.
 */
final class NativeReport {
  static final int HEAD_PART = 0;
  static final int PROGRAM_PART = 1;
  static final int SYSTEM_PART = 2;
  static final int TOPOLOGY_PART = 3;
  static final int WARNINGS_PART = 4;

  static final int DEFINE_METRIC = 0;
  static final int DEFINE_REGION = 1;
  static final int DEFINE_CNODE = 2;
  static final int DEFINE_NODE = 3;
  static final int DEFINE_GROUP = 4;
  static final int DEFINE_LOCATION = 5;

  private final long handle;
  private final Lease lease;

  private NativeReport(long handle) {
    this.handle = handle;
    lease = Lease.start(this, handle);
  }

  static NativeReport open(String path)
      throws BadSyntaxException, BadCubeReportLayoutException, IOException {
    NativeLibrary.load();
    Lease.reclaimIfCrowded();
    return new NativeReport(openFile(path.getBytes(StandardCharsets.UTF_8)));
  }

  static NativeReport empty() {
    NativeLibrary.load();
    Lease.reclaimIfCrowded();
    return new NativeReport(create());
  }

  /** Tells the clean-up how much native memory is at stake. */
  void weigh(long entities) {
    lease.weigh(entities);
  }

  void close() {
    lease.end();
  }

  Records read(int part) {
    return new Records(records(handle, part));
  }

  /** Fills and returns {@code spare} if that has the right length, and else a new array. */
  long[] cells(
      int metric, int table, int firstRow, int rows, int firstColumn, int columns, long[] spare) {
    return fetch(handle, metric, table, firstRow, rows, firstColumn, columns, spare);
  }

  Records conclude(int kind, int metric, int cnode, int region, int flags) {
    return new Records(analyse(handle, kind, metric, cnode, region, flags));
  }

  void add(int kind, Vertex parent, int detail, String valueType) {
    define(
        handle,
        kind,
        parent == null ? -1 : parent.index,
        detail,
        valueType.getBytes(StandardCharsets.UTF_8));
  }

  void replace(int metric, int cnode, int location, long word) {
    store(handle, metric, cnode, location, word);
  }

  private static native long openFile(byte[] path)
      throws BadSyntaxException, BadCubeReportLayoutException, IOException;

  private static native long create();

  static native void release(long handle);

  private native byte[] records(long handle, int part);

  private native long[] fetch(
      long handle,
      int metric,
      int table,
      int firstRow,
      int rows,
      int firstColumn,
      int columns,
      long[] spare);

  private native byte[] analyse(
      long handle, int kind, int metric, int cnode, int region, int flags);

  private native void define(long handle, int kind, int parent, int detail, byte[] valueType);

  private native void store(long handle, int metric, int cnode, int location, long word);
}
