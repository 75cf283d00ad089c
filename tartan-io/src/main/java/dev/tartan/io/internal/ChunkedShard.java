package dev.tartan.io.internal;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.layout.IndexRuns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's shard of an array that is stored in chunks of one shape. Thread-safe. */
public final class ChunkedShard {
  private final Part part;
  private final ElementType type;
  private final long[] chunkShape;
  private final int[] storedAxes;
  private final Strided shard;

  /** Gives the stored elements of one chunk. */
  public interface Source {
    void decode(MemorySegment into) throws IOException;
  }

  /**
   * Allocates the shard.
   *
   * @param storedAxes the array's axes in the order in which a chunk stores them, slowest first
   */
  public ChunkedShard(Part part, ElementType type, long[] chunkShape, int[] storedAxes) {
    this.part = part;
    this.type = type;
    this.chunkShape = chunkShape;
    this.storedAxes = storedAxes;
    shard = part.empty();
  }

  /** Refuses chunks that no array of that many axes has, or that are too large to decode. */
  public static void requirePlausible(long[] chunkShape, int axes, ElementType type) {
    if (chunkShape.length != axes || Arrays.stream(chunkShape).anyMatch(extent -> extent < 1)) {
      throw new BadFile("it is damaged: no chunk has the shape " + Axes.format(chunkShape));
    }
    if (Arrays.stream(chunkShape).asDoubleStream().reduce(type.size(), (a, b) -> a * b)
        > Codec.LARGEST) {
      throw new BadFile("its chunks of shape " + Axes.format(chunkShape) + " are 2 GiB or more");
    }
  }

  public Strided shard() {
    return shard;
  }

  /** Whether this rank holds any of the box with that corner and shape. */
  public boolean touches(long[] corner, long[] shape) {
    for (int axis = 0; axis < shape.length; axis++) {
      IndexRuns held = part.held(axis);
      if (held.countBelow(corner[axis]) == held.countBelow(corner[axis] + shape[axis])) {
        return false;
      }
    }
    return true;
  }

  /** Sets what this rank holds of a box to one stored element. */
  public void fill(long[] corner, long[] shape, MemorySegment element) {
    try (MemoryScope _ = MemoryScope.open()) {
      box(corner, shape).copyFrom(type.decoded(element, part.dtype()).reshape());
    }
  }

  /** Copies what this rank holds of a chunk, as far as the array's stored extents reach. */
  public void place(long[] corner, long[] extents, Source source) {
    long[] valid = new long[corner.length];
    Arrays.setAll(valid, axis -> Math.min(chunkShape[axis], extents[axis] - corner[axis]));
    Strided box = box(corner, valid);
    long size = Axes.size(chunkShape);
    boolean inOrder = IntStream.range(0, corner.length).allMatch(axis -> storedAxes[axis] == axis);
    try (MemoryScope _ = MemoryScope.open()) {
      if (inOrder && box.size() == size && box.isContiguous() && type.isVerbatim(part.dtype())) {
        source.decode(box.segment());
      } else {
        Strided raw = Strided.empty(DType.UINT8, size * type.size());
        source.decode(raw.segment());
        scatter(arranged(type.elements(raw, size, part.dtype())), corner, 0, box);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    part.progress().advance(box.size());
  }

  /** Returns the part of the shard that lies in a box of the array. */
  private Strided box(long[] corner, long[] shape) {
    Strided box = shard;
    for (int axis = 0; axis < shape.length; axis++) {
      IndexRuns held = part.held(axis);
      box =
          box.slice(
              axis, held.countBelow(corner[axis]), held.countBelow(corner[axis] + shape[axis]));
    }
    return box;
  }

  private Strided arranged(Strided flat) {
    int[] inverse = new int[storedAxes.length];
    for (int place = 0; place < storedAxes.length; place++) {
      inverse[storedAxes[place]] = place;
    }
    long[] stored = Arrays.stream(storedAxes).mapToLong(axis -> chunkShape[axis]).toArray();
    return flat.reshape(stored).transpose(inverse);
  }

  /** Copies run by run; axes before {@code axis} are already matched. */
  private void scatter(Strided chunk, long[] corner, int axis, Strided box) {
    if (axis == corner.length) {
      box.copyFrom(chunk);
      return;
    }
    IndexRuns held = part.held(axis);
    long start = held.countBelow(corner[axis]);
    long end = start + box.extent(axis);
    for (long local = start; local < end; ) {
      long stop = Math.min(end, (local / held.runLength() + 1) * held.runLength());
      long first = held.global(local) - corner[axis];
      Strided run = chunk.slice(axis, first, first + stop - local);
      scatter(run, corner, axis + 1, box.slice(axis, local - start, stop - start));
      local = stop;
    }
  }
}
