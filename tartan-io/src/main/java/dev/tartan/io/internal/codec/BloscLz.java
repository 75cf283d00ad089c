package dev.tartan.io.internal.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Blosc's own compressor: runs of literal bytes, and copies of what came before. */
final class BloscLz {
  private static final int LITERALS = 32;
  private static final int NEAR = 8191;

  private final MemorySegment encoded;
  private long position;

  private BloscLz(MemorySegment encoded) {
    this.encoded = encoded;
  }

  /** As {@link Codec#decode}. */
  static MemorySegment decode(MemorySegment encoded, MemorySegment room) {
    BloscLz in = new BloscLz(encoded);
    long size = 0;
    while (in.position < encoded.byteSize()) {
      int control = size == 0 ? in.next() % LITERALS : in.next();
      size +=
          control < LITERALS ? in.literals(control + 1, room, size) : in.match(control, room, size);
    }
    return room.asSlice(0, size);
  }

  private long literals(int length, MemorySegment room, long at) {
    Blosc.require(length <= encoded.byteSize() - position && length <= room.byteSize() - at);
    MemorySegment.copy(encoded, position, room, at, length);
    position += length;
    return length;
  }

  private long match(int control, MemorySegment room, long at) {
    long length = control / LITERALS + 2L;
    for (int more = control / LITERALS == 7 ? 255 : 0; more == 255; length += more) {
      more = next();
    }
    long distance = control % LITERALS * 256L + next();
    if (distance == NEAR) {
      distance += next() * 256L + next();
    }
    long from = at - distance - 1;
    Blosc.require(from >= 0 && length <= room.byteSize() - at);
    // A match may overlap its own output; what is known then doubles with each copy.
    for (long done = 0; done < length; ) {
      long step = Math.min(length - done, at + done - from);
      MemorySegment.copy(room, from, room, at + done, step);
      done += step;
    }
    return length;
  }

  private int next() {
    Blosc.require(position < encoded.byteSize());
    return Byte.toUnsignedInt(encoded.get(JAVA_BYTE, position++));
  }
}
