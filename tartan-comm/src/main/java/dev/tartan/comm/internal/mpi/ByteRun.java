package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A number of bytes as the int count and datatype that MPI takes. A run too long for an int is one
 * element of a datatype made of chunks, so it is still one message.
 */
record ByteRun(int count, long type) implements AutoCloseable {
  /** The most bytes that one count describes. Tests lower it. */
  static final int CHUNK = Math.clamp(Long.getLong("tartan.mpi.chunk", 1 << 30), 16, 1 << 30);

  private static final class Types {
    static final MpiFunction CONTIGUOUS = Mpi.bind("MPI_Type_contiguous", "ihp");
    static final MpiFunction CREATE_STRUCT = Mpi.bind("MPI_Type_create_struct", "ipppp");
    static final MpiFunction COMMIT = Mpi.bind("MPI_Type_commit", "p");
    static final MpiFunction FREE = Mpi.bind("MPI_Type_free", "p");
  }

  static ByteRun of(MemorySegment segment) {
    long bytes = segment.byteSize();
    return bytes <= CHUNK ? new ByteRun((int) bytes, Mpi.BYTE) : new ByteRun(1, chunked(bytes));
  }

  private static long chunked(long bytes) {
    Types.CONTIGUOUS.call(CHUNK, Mpi.BYTE, Mpi.HANDLE.address());
    long chunk = Mpi.resultHandle();
    int rest = (int) (bytes % CHUNK);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment lengths = arena.allocateFrom(JAVA_INT, Math.toIntExact(bytes / CHUNK), rest);
      MemorySegment offsets = arena.allocateFrom(JAVA_LONG, 0, bytes - rest);
      MemorySegment types = arena.allocate(JAVA_LONG, 2);
      Mpi.putHandle(types, 0, chunk);
      Mpi.putHandle(types, 1, Mpi.BYTE);
      Types.CREATE_STRUCT.call(
          2, lengths.address(), offsets.address(), types.address(), Mpi.HANDLE.address());
    }
    Types.COMMIT.call(Mpi.HANDLE.address());
    long whole = Mpi.resultHandle();
    Types.FREE.call(Mpi.pointerTo(chunk));
    return whole;
  }

  /** MPI keeps a freed datatype for the transfers that use it. */
  @Override
  public void close() {
    if (type != Mpi.BYTE) {
      Types.FREE.call(Mpi.pointerTo(type));
    }
  }
}
