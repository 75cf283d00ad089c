package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Raw;

/**
 * The addresses of 64-bit sort keys and of the 64-bit tags that travel with them. Whoever makes one
 * keeps the arrays behind the addresses reachable.
 *
 * @param tags 0 when only the keys are sorted
 */
record Entries(long keys, long tags) {
  boolean tagged() {
    return tags != 0;
  }

  long key(long index) {
    return Raw.getLong(keys + index * Long.BYTES);
  }

  long tag(long index) {
    return Raw.getLong(tags + index * Long.BYTES);
  }

  Entries from(long index) {
    return new Entries(keys + index * Long.BYTES, tagged() ? tags + index * Long.BYTES : 0);
  }

  void copyTo(Entries target, long from, long to, long count) {
    Raw.copy(keys + from * Long.BYTES, target.keys + to * Long.BYTES, count * Long.BYTES);
    if (tagged()) {
      Raw.copy(tags + from * Long.BYTES, target.tags + to * Long.BYTES, count * Long.BYTES);
    }
  }
}
