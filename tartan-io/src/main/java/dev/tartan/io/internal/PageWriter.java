package dev.tartan.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.comm.Communicator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Lets each page of a file be written by one rank only. An NFS client caches whole pages and writes
 * them back whole, so two that change different parts of one page may undo each other's work.
 *
 * <p>The pages that a write covers go straight to the file. Its ragged ends wait in a spool, since
 * they may not fit the memory, and are then sent to the rank that owns their page.
 */
final class PageWriter {
  /** The largest page that this machine's architecture may use. */
  static final int PAGE_BYTES = "amd64".equals(System.getProperty("os.arch")) ? 4 << 10 : 64 << 10;

  private static final int ROUND_BYTES = 1 << 20;
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  /** Where bytes go. */
  interface Sink {
    void write(long position, MemorySegment bytes) throws IOException;
  }

  private final Communicator comm;
  private final long page;
  private final Sink file;
  private final SeekableByteChannel spool;

  /** Takes the size of a page, which is the same on all ranks. */
  PageWriter(Communicator comm, long page, Sink file, SeekableByteChannel spool) {
    this.comm = comm;
    this.page = page;
    this.file = file;
    this.spool = spool;
  }

  /** Thread-safe, and not collective. */
  void write(long position, MemorySegment bytes) throws IOException {
    long head = Math.min(bytes.byteSize(), Math.floorMod(-position, page));
    long body = (bytes.byteSize() - head) / page * page;
    hold(position, bytes.asSlice(0, head));
    file.write(position + head, bytes.asSlice(head, body));
    hold(position + head + body, bytes.asSlice(head + body));
  }

  private synchronized void hold(long position, MemorySegment piece) throws IOException {
    int length = (int) piece.byteSize();
    if (length > 0) {
      ByteBuffer record = ByteBuffer.allocate(HEADER_BYTES + length);
      record.putLong(position).putInt(length).put(piece.toArray(JAVA_BYTE)).flip();
      while (record.hasRemaining()) {
        spool.write(record);
      }
    }
  }

  /** Writes what was held back. Collective; {@code attempt} runs a step and agrees on failure. */
  void finish(Consumer<FileJob.Action> attempt) {
    long[] left = new long[1];
    attempt.accept(() -> left[0] = spool.position(0).size());
    while (Arrays.stream(comm.allGather(left[0])).anyMatch(bytes -> bytes > 0)) {
      ByteArrayOutputStream[] byOwner = new ByteArrayOutputStream[comm.size()];
      Arrays.setAll(byOwner, _ -> new ByteArrayOutputStream(0));
      attempt.accept(() -> left[0] -= sortRound(byOwner, left[0]));
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      Arrays.stream(byOwner).forEach(records -> all.writeBytes(records.toByteArray()));
      long[] counts = Arrays.stream(byOwner).mapToLong(ByteArrayOutputStream::size).toArray();
      byte[] mine = comm.allToAllV(all.toByteArray(), counts).data();
      attempt.accept(() -> writeRecords(mine));
    }
  }

  /** Reads some whole records of the spool, and returns their bytes. */
  private int sortRound(ByteArrayOutputStream[] byOwner, long left) throws IOException {
    long start = spool.position();
    ByteBuffer records = ByteBuffer.allocate((int) Math.min(left, ROUND_BYTES));
    while (records.hasRemaining()) {
      if (spool.read(records) < 0) {
        throw new IOException("a temporary file was cut short");
      }
    }
    int at = 0;
    while (at + HEADER_BYTES <= records.limit()) {
      int size = HEADER_BYTES + records.getInt(at + Long.BYTES);
      if (at + size > records.limit()) {
        break;
      }
      byOwner[ownerOf(records.getLong(at))].write(records.array(), at, size);
      at += size;
    }
    spool.position(start + at);
    return at;
  }

  /** Scrambled, because the ragged pages often lie a multiple of the ranks apart. */
  private int ownerOf(long position) {
    return (int) (((position / page * 0x9e3779b97f4a7c15L) >>> Integer.SIZE) % comm.size());
  }

  private void writeRecords(byte[] bytes) throws IOException {
    for (ByteBuffer records = ByteBuffer.wrap(bytes); records.hasRemaining(); ) {
      long position = records.getLong();
      int length = records.getInt();
      file.write(position, MemorySegment.ofArray(bytes).asSlice(records.position(), length));
      records.position(records.position() + length);
    }
  }
}
