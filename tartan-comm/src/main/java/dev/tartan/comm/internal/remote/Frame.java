package dev.tartan.comm.internal.remote;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * What one rank hands another.
 *
 * @param transfer the sender's number for a large message
 * @param bytes the size of an offered message, or how much of it is wanted
 */
record Frame(Kind kind, long channel, int tag, long transfer, long bytes, MemorySegment payload) {
  static final int HEADER_BYTES = 32;

  enum Kind {
    /** A whole, small message. */
    MESSAGE,
    /** Announces a large message, which stays in the sender's buffer until it is pulled. */
    OFFER,
    /** Asks for the next chunk of an offer. */
    PULL,
    CHUNK,
    /** A part of an inquiry. */
    NOTE,
    /** The sender's body has returned. */
    LEFT,
    /** The job has failed, for the reason in the payload. */
    FAILED
  }

  private static final Kind[] KINDS = Kind.values();

  static Frame of(Kind kind, byte[] payload) {
    return new Frame(kind, 0, 0, 0, 0, MemorySegment.ofArray(payload));
  }

  @SuppressWarnings("EnumOrdinal") // All ranks run the same code.
  byte[] encode() {
    ByteBuffer all = ByteBuffer.allocate(HEADER_BYTES + Math.toIntExact(payload.byteSize()));
    all.putInt(kind.ordinal()).putInt(tag).putLong(channel).putLong(transfer).putLong(bytes);
    MemorySegment.ofBuffer(all).copyFrom(payload);
    return all.array();
  }

  static Frame decode(byte[] encoded) {
    ByteBuffer all = ByteBuffer.wrap(encoded);
    Kind kind = KINDS[all.getInt()];
    int tag = all.getInt();
    return new Frame(
        kind, all.getLong(), tag, all.getLong(), all.getLong(), MemorySegment.ofBuffer(all));
  }
}
