package scalasca.cubex.cube;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;

/** Reads the numbers and texts that records.rs has written. */
final class Records {
  private final byte[] bytes;
  private final ArrayList<String> texts = new ArrayList<>();
  private int position;

  Records(byte[] bytes) {
    this.bytes = bytes;
  }

  int nextInt() {
    int at = position;
    position = at + Integer.BYTES;
    return bytes[at] << 24
        | (bytes[at + 1] & 0xff) << 16
        | (bytes[at + 2] & 0xff) << 8
        | bytes[at + 3] & 0xff;
  }

  int[] nextInts(int count) {
    int[] numbers = new int[count];
    for (int at = 0; at < count; at++) {
      numbers[at] = nextInt();
    }
    return numbers;
  }

  long nextLong() {
    return (long) nextInt() << 32 | Integer.toUnsignedLong(nextInt());
  }

  double nextDouble() {
    return Double.longBitsToDouble(nextLong());
  }

  boolean nextFlag() {
    return nextInt() != 0;
  }

  String nextUtf8() {
    int length = nextInt();
    position += length;
    return new String(bytes, position - length, length, StandardCharsets.UTF_8);
  }

  /** Equal texts come as one object. */
  String nextText() {
    int place = nextInt();
    if (place == texts.size()) {
      texts.add(nextUtf8());
    }
    return texts.get(place);
  }

  void nextList(ArrayList<String> list) {
    for (int left = nextInt(); left > 0; left--) {
      list.add(nextText());
    }
  }

  void nextAttributes(Vertex vertex) {
    for (int left = nextInt(); left > 0; left--) {
      vertex.def_attr(nextText(), nextText());
    }
  }
}
