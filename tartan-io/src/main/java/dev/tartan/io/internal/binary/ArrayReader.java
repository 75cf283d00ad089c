package dev.tartan.io.internal.binary;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.Part;
import dev.tartan.layout.IndexRuns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Reads one rank's part of a stored array straight into its shard. Nothing here is collective. */
public final class ArrayReader {
  private static final long PIECE_BYTES = 1 << 21;

  /** Reading a gap this long costs about as much as one more system call. */
  private static final long GAP_BYTES = 1 << 13;

  private static final long WINDOW_BYTES = 1 << 18;

  private final ByteSource source;
  private final StoredArray array;
  private final Runs runs;
  private final int elementBytes;

  private ArrayReader(ByteSource source, StoredArray array, Runs runs) {
    this.source = source;
    this.array = array;
    this.runs = runs;
    elementBytes = array.type().size();
  }

  /** Returns a rank's shard. That of a column-major array is a transposed view, as in NumPy. */
  public static Strided shard(ByteSource source, StoredArray array, Part part) {
    Runs runs = Runs.of(part.distribution(), part.rank());
    return read(source, array, runs, part.dtype(), part.progress());
  }

  /** Returns the indices {@code [from, to)} of one axis, as a flat array in row-major order. */
  public static Strided slice(
      ByteSource source, StoredArray array, int axis, long from, long to, DType dtype) {
    long[] shape = array.shape().length == 0 ? new long[] {1} : array.shape();
    List<IndexRuns> indices =
        IntStream.range(0, shape.length)
            .mapToObj(i -> i == axis ? IndexRuns.range(from, to) : IndexRuns.range(0, shape[i]))
            .toList();
    Strided slice = read(source, array, new Runs(shape, indices), dtype, Progress.NONE);
    return slice.contiguous().reshape(slice.size());
  }

  private static Strided read(
      ByteSource source, StoredArray array, Runs runs, DType dtype, Progress progress) {
    ArrayReader reader =
        new ArrayReader(source, array, array.columnMajor() ? runs.reversed() : runs);
    Strided stored = reader.read(dtype, progress);
    return array.columnMajor() ? stored.transpose() : stored;
  }

  private Strided read(DType dtype, Progress progress) {
    Strided shard = Strided.empty(dtype, runs.localShape());
    Strided flat = shard.reshape(shard.size());
    long piece = PIECE_BYTES / elementBytes;
    try (Parallel.Budget _ = Parallel.limit(source.isSeekable() ? Parallel.threads() : 1)) {
      Parallel.ranges(
          flat.size(),
          piece,
          (from, to) -> {
            for (long first = from; first < to; first += piece) {
              Strided target = flat.slice(0, first, Math.min(first + piece, to));
              readPiece(first, target);
              progress.advance(target.size());
            }
          });
    }
    return shard;
  }

  private void readPiece(long first, Strided target) {
    try (MemoryScope _ = MemoryScope.open()) {
      if (array.type().isVerbatim(target.dtype())) {
        fetch(first, target.segment());
      } else {
        Strided raw = Strided.empty(DType.UINT8, target.size() * elementBytes);
        fetch(first, raw.segment());
        array.type().decode(raw, target);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fills {@code into} with the stored bytes of the shard's elements from {@code first} on. */
  private void fetch(long first, MemorySegment into) throws IOException {
    long end = first + into.byteSize() / elementBytes;
    for (long next = first; next < end; ) {
      long stop = endOfNeighbours(next, end);
      MemorySegment part =
          into.asSlice((next - first) * elementBytes, (stop - next) * elementBytes);
      long start = runs.global(next);
      long span = runs.global(stop - 1) + 1 - start;
      if (span == stop - next) {
        source.read(array.offset() + start * elementBytes, part);
      } else {
        sieve(next, stop, span, part);
      }
      next = stop;
    }
  }

  /** Returns the end of the runs from {@code first} on that are best fetched by one read. */
  private long endOfNeighbours(long first, long end) {
    long start = runs.global(first);
    long next = Math.min(end, first + runs.lengthFrom(first));
    for (long reached = start + next - first; next < end; ) {
      long position = runs.global(next);
      long length = Math.min(end - next, runs.lengthFrom(next));
      if ((position - reached) * elementBytes > GAP_BYTES
          || (position + length - start) * elementBytes > WINDOW_BYTES) {
        break;
      }
      reached = position + length;
      next += length;
    }
    return next;
  }

  /** Reads several runs with the gaps between them, and keeps the runs. */
  private void sieve(long first, long end, long span, MemorySegment into) throws IOException {
    Strided buffer = Strided.empty(DType.UINT8, WINDOW_BYTES);
    MemorySegment window = buffer.segment().asSlice(0, span * elementBytes);
    long start = runs.global(first);
    source.read(array.offset() + start * elementBytes, window);
    for (long next = first; next < end; ) {
      long length = Math.min(end - next, runs.lengthFrom(next));
      long from = (runs.global(next) - start) * elementBytes;
      MemorySegment.copy(window, from, into, (next - first) * elementBytes, length * elementBytes);
      next += length;
    }
    buffer.release();
  }
}
