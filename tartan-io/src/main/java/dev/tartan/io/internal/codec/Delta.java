package dev.tartan.io.internal.codec;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Integers that are stored as the differences between neighbours. */
public record Delta(int elementBytes, ByteOrder order) implements Codec {
  @Override
  public MemorySegment decode(MemorySegment encoded, MemorySegment room) {
    MemorySegment plain = Codec.within(room, encoded.byteSize());
    ByteBuffer in = encoded.asByteBuffer().order(order);
    ByteBuffer out = plain.asByteBuffer().order(order);
    for (long sum = 0; in.hasRemaining(); ) {
      sum +=
          switch (elementBytes) {
            case Byte.BYTES -> in.get();
            case Short.BYTES -> in.getShort();
            case Integer.BYTES -> in.getInt();
            default -> in.getLong();
          };
      putInteger(out, sum, elementBytes);
    }
    return plain;
  }

  /** Puts the low bytes of a number. */
  public static void putInteger(ByteBuffer out, long value, int bytes) {
    switch (bytes) {
      case Byte.BYTES -> out.put((byte) value);
      case Short.BYTES -> out.putShort((short) value);
      case Integer.BYTES -> out.putInt((int) value);
      default -> out.putLong(value);
    }
  }
}
