package dev.tartan.spark.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Cuts a rank's even share of a result's rows into encoded {@link RowBlock}s, as they are read. */
final class Outlet implements Iterator<byte[]> {
  private record Entries(MemorySegment rows, MemorySegment columns, MemorySegment values) {}

  private final int index;
  private final Stored.Description description;
  private final long firstRow;
  private final long rows;
  private final Strided dense;
  private final @Nullable Entries entries;
  private long rowsDone;
  private long entriesDone;

  /** Collective; reading the blocks is not. */
  Outlet(int index, String name, Tensor result) {
    Tensor tensor = evenlySplit(name, result);
    int ranks = tensor.world().size();
    this.index = index;
    this.description = Stored.Description.of(name, tensor);
    this.firstRow = Stored.firstRow(tensor.extent(0), ranks, tensor.world().rank());
    this.rows = tensor.distribution().localShape(tensor.world().rank())[0];
    if (tensor.isSparse()) {
      this.dense = Strided.empty(DType.INT8, 0);
      this.entries =
          new Entries(
              bytesOf(Sparse.localCoordinates(tensor, 0)),
              bytesOf(Sparse.localCoordinates(tensor, 1)),
              bytesOf(Sparse.localValues(tensor).astype(DType.FLOAT64)));
    } else {
      this.dense = Strided.of(tensor.local());
      this.entries = null;
    }
  }

  private static MemorySegment bytesOf(NdArray array) {
    return Strided.of(array).contiguous().segment();
  }

  private static Tensor evenlySplit(String name, Tensor result) {
    String fault = faultOf(result);
    if (fault != null) {
      throw new IllegalArgumentException("the result " + name + " " + fault);
    }
    Tensor tensor = result.ndim() < 2 && result.isSparse() ? result.toDense() : result;
    tensor = tensor.ndim() == 0 ? tensor.reshape(1) : tensor;
    return tensor.redistribute(Distribution.split(tensor.world().size(), 0, tensor.shape()));
  }

  private static @Nullable String faultOf(Tensor result) {
    if (result.ndim() > 2) {
      return "has " + result.ndim() + " axes; reshape it to rows and columns";
    }
    if (result.dtype().isComplex()) {
      return "is complex, which Spark has no type for; return its two parts";
    }
    if (result.ndim() == 2 && result.extent(1) > Integer.MAX_VALUE) {
      return "has rows of " + result.extent(1) + " elements, too long for Spark";
    }
    return result.ndim() == 2 && result.isSparse() && result.fill() != 0
        ? "has the fill " + result.fill() + ", and Spark's sparse vectors have 0; use toDense"
        : null;
  }

  Stored.Description description() {
    return description;
  }

  @Override
  public boolean hasNext() {
    return rowsDone < rows;
  }

  @Override
  public byte[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    RowBlock block = entries == null ? nextDense() : nextSparse(entries);
    rowsDone += block.rows();
    return block.encode();
  }

  private RowBlock nextDense() {
    long rowBytes = Math.max(1, dense.byteSize() / rows);
    long count = Math.min(rows - rowsDone, Math.max(1, RowBlock.USUAL_BYTES / rowBytes));
    return block(count, bytesOf(dense.slice(0, rowsDone, rowsDone + count)));
  }

  /** Ends at a row's end, after about a block's worth of entries or of rows. */
  private RowBlock nextSparse(Entries all) {
    long total = all.rows.byteSize() / Long.BYTES;
    long first = firstRow + rowsDone;
    long end = Math.min(firstRow + rows, first + RowBlock.USUAL_BYTES);
    long enough = entriesDone + RowBlock.USUAL_BYTES / RowBlock.ENTRY_BYTES;
    if (enough < total) {
      end = Math.min(end, all.rows.getAtIndex(JAVA_LONG, enough) + 1);
    }
    long last = entriesDone;
    while (last < total && all.rows.getAtIndex(JAVA_LONG, last) < end) {
      last++;
    }
    long[] words = new long[Math.toIntExact(3 * (last - entriesDone))];
    for (int at = 0; entriesDone < last; entriesDone++) {
      words[at++] = all.rows.getAtIndex(JAVA_LONG, entriesDone) - first;
      words[at++] = all.columns.getAtIndex(JAVA_LONG, entriesDone);
      words[at++] = all.values.getAtIndex(JAVA_LONG, entriesDone);
    }
    return block(end - first, MemorySegment.ofArray(words));
  }

  private RowBlock block(long count, MemorySegment data) {
    return new RowBlock(index, (int) count, new int[0], data);
  }
}
