package dev.tartan.io.internal.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Small integers in runs that either repeat one value or pack several into bits. */
final class Hybrid {
  private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final int BATCH = 512;

  /** The most bits for which four values, which start at a whole or half byte, lie in one word. */
  private static final int FOUR_IN_A_WORD = 15;

  private final MemorySegment data;
  private final int bits;
  private long position;
  private long runStart;
  private boolean isPacked;

  Hybrid(MemorySegment data, int bits) {
    Pages.require(bits >= 0 && bits <= Integer.SIZE);
    this.data = data;
    this.bits = bits;
  }

  /** Reads levels up to {@code most}. */
  static Hybrid ofLevels(MemorySegment data, int most) {
    return new Hybrid(data, Integer.SIZE - Integer.numberOfLeadingZeros(most));
  }

  /** Whether the first {@code count} values are runs of {@code value}, which needs no unpacking. */
  boolean repeats(int value, int count) {
    for (int done = 0; done < count; ) {
      done += nextRun(count - done);
      if (isPacked || valueAt(0) != value) {
        return false;
      }
    }
    return true;
  }

  byte[] bytes(int count) {
    requireHolds(count);
    byte[] values = new byte[count];
    for (int done = 0, length; done < count; done += length) {
      length = nextRun(count - done);
      if (isPacked) {
        for (int i = 0; i < length; i++) {
          values[done + i] = (byte) valueAt(i);
        }
      } else {
        Arrays.fill(values, done, done + length, (byte) valueAt(0));
      }
    }
    return values;
  }

  /** Copies the entries of a dictionary that the values name, until {@code into} is full. */
  void gather(MemorySegment dictionary, int size, MemorySegment into) {
    int count = Math.toIntExact(into.byteSize() / size);
    int[] indices = new int[BATCH];
    position = 0;
    for (int done = 0; done < count; ) {
      int length = nextRun(count - done);
      for (int first = 0, batch; first < length; first += batch, done += batch) {
        batch = Math.min(BATCH, length - first);
        unpack(first, batch, indices);
        lookUp(dictionary, size, indices, batch, into.asSlice((long) done * size));
      }
    }
  }

  /** Takes the values of the current run from {@code first} on, which is a multiple of four. */
  private void unpack(int first, int count, int[] values) {
    if (!isPacked) {
      Arrays.fill(values, 0, count, (int) valueAt(0));
      return;
    }
    int mask = (1 << bits) - 1;
    int done = 0;
    if (bits <= FOUR_IN_A_WORD && position + Long.BYTES <= data.byteSize()) {
      for (long bit = runStart * Byte.SIZE + (long) first * bits;
          done + 4 <= count;
          done += 4, bit += 4L * bits) {
        long word = data.get(WORD, bit >>> 3) >>> (bit & 7);
        values[done] = (int) word & mask;
        values[done + 1] = (int) (word >>> bits) & mask;
        values[done + 2] = (int) (word >>> (2 * bits)) & mask;
        values[done + 3] = (int) (word >>> (3 * bits)) & mask;
      }
    }
    for (; done < count; done++) {
      values[done] = (int) valueAt(first + done);
    }
  }

  private static void lookUp(
      MemorySegment dictionary, int size, int[] indices, int count, MemorySegment into) {
    if (size == Long.BYTES) {
      for (int i = 0; i < count; i++) {
        into.setAtIndex(
            JAVA_LONG_UNALIGNED, i, dictionary.getAtIndex(JAVA_LONG_UNALIGNED, indices[i]));
      }
    } else if (size == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        into.setAtIndex(
            JAVA_INT_UNALIGNED, i, dictionary.getAtIndex(JAVA_INT_UNALIGNED, indices[i]));
      }
    } else {
      for (int i = 0; i < count; i++) {
        MemorySegment.copy(dictionary, (long) indices[i] * size, into, (long) i * size, size);
      }
    }
  }

  private void requireHolds(int count) {
    position = 0;
    for (int done = 0; done < count; ) {
      done += nextRun(count - done);
    }
    position = 0;
  }

  /** Passes a run, and returns how many of its values are wanted. */
  private int nextRun(int wanted) {
    long header = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      Pages.require(position < data.byteSize() && shift < Integer.SIZE);
      next = data.get(JAVA_BYTE, position++);
      header |= (next & 0x7FL) << shift;
    }
    isPacked = (header & 1) != 0;
    long count = (header >> 1) * (isPacked ? Byte.SIZE : 1);
    int taken = (int) Math.min(count, wanted);
    runStart = position;
    position += Math.ceilDiv((isPacked ? (long) taken : 1) * bits, Byte.SIZE);
    Pages.require(position <= data.byteSize());
    return taken;
  }

  private long valueAt(int index) {
    long bit = (long) index * bits;
    long at = runStart + (bit >>> 3);
    long word = at + Long.BYTES <= data.byteSize() ? data.get(WORD, at) : tailAt(at);
    return (word >>> (bit & 7)) & ((1L << bits) - 1);
  }

  private long tailAt(long at) {
    long word = 0;
    for (long i = data.byteSize() - 1; i >= at; i--) {
      word = (word << Byte.SIZE) | Byte.toUnsignedLong(data.get(JAVA_BYTE, i));
    }
    return word;
  }
}
