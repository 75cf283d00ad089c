package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * One rank's entries of a sparse tensor of any order: a {@link Pattern} of shard-local coordinates
 * and one value for each. Immutable. Memory follows the entries, whatever the extents. What the
 * unstored entries hold is the owner's business. {@link SparseBlocks} builds and combines blocks.
 */
public final class SparseBlock {
  private final Pattern pattern;
  private final Strided values;
  private final DerivedForms forms;

  /** A block of 1-d values in the pattern's order; they are shared if contiguous. */
  public SparseBlock(Pattern pattern, Strided values) {
    if (values.ndim() != 1 || values.size() != pattern.count()) {
      throw new IllegalArgumentException(
          "%d entries need as many values, but these have shape %s"
              .formatted(pattern.count(), Arrays.toString(values.shape())));
    }
    this.pattern = pattern;
    this.values = Values.contiguous(values, values.dtype());
    this.forms = new DerivedForms(List.of(this.values));
  }

  /** Runs a computation and frees all that it allocated, but for the block that it returns. */
  public static SparseBlock scoped(Supplier<SparseBlock> computation) {
    try (MemoryScope scope = MemoryScope.open()) {
      SparseBlock result = computation.get();
      result.buffers().forEach(scope::keep);
      return result;
    }
  }

  /** The extents. */
  public long[] shape() {
    return pattern.tuples().shape();
  }

  /** The number of axes. */
  public int ndim() {
    return pattern.tuples().ndim();
  }

  /** The type of the values. */
  public DType dtype() {
    return values.dtype();
  }

  /** The number of stored entries, explicit zeros included. */
  public long entries() {
    return pattern.count();
  }

  /** Where the entries lie. */
  public Pattern pattern() {
    return pattern;
  }

  /** The entries' coordinates, in row-major order. */
  public Tuples tuples() {
    return pattern.tuples();
  }

  /** The entries' values, as a contiguous 1-d array that must not be written. */
  public Strided values() {
    Values.requireLive(values);
    return values;
  }

  /** The arrays that make up this block, derived forms aside. */
  public List<Strided> buffers() {
    List<Strided> buffers = new ArrayList<>(pattern.buffers());
    buffers.add(values);
    return buffers;
  }

  /** Whether a scope has freed any of its arrays. */
  public boolean isReleased() {
    return values.buffer().isReleased() || tuples().isReleased();
  }

  /** The bytes of the coordinates and values. */
  public long bytes() {
    return buffers().stream().mapToLong(Strided::byteSize).sum();
  }

  /** The same pattern with other values. */
  public SparseBlock withValues(Strided newValues) {
    return new SparseBlock(pattern, newValues);
  }

  /** The block with its values in an algebra's type. Cached. */
  SparseBlock convertedFor(Algebra algebra) {
    Strided source = values();
    return algebra.dtype() == dtype()
        ? this
        : forms.get(
            algebra.conversion(),
            new int[0],
            () -> withValues(algebra.convert(source)),
            cast -> List.of(cast.values));
  }

  /** The block whose axis i is this one's axis {@code axes[i]}. Cached. */
  public SparseBlock transposed(int... axes) {
    Strided source = values();
    if (AxisLists.isLeading(axes)) {
      return this;
    }
    Grouping reordered = pattern.groupBy(axes);
    Strided arranged = forms.get("transposed", axes, () -> reordered.arrange(source), List::of);
    return new SparseBlock(reordered.keys(), arranged);
  }

  /** The entries at ascending positions. */
  public SparseBlock take(Indices positions) {
    return positions.size() == entries()
        ? this
        : new SparseBlock(pattern.take(positions), Values.take(values(), positions));
  }

  /** The block without some axes of extent 1. Nothing is copied. */
  public SparseBlock squeezed(int... axes) {
    int[] kept = AxisLists.without(AxisLists.range(0, ndim()), axes);
    return axes.length == 0 ? this : new SparseBlock(new Pattern(tuples().select(kept)), values());
  }

  /** The entries from {@code from} up to {@code to} on one axis, which then starts at 0. */
  public SparseBlock slice(int axis, long from, long to) {
    if (from == 0 && to == tuples().extent(axis)) {
      return this;
    }
    return scoped(
        () -> {
          SparseBlock inside = within(axis, from, to);
          Indices old = inside.tuples().axis(axis);
          Indices shifted = Indices.compute(old.size(), to - from, i -> old.get(i) - from);
          Tuples tuples = inside.tuples().withAxis(axis, to - from, shifted);
          return new SparseBlock(new Pattern(tuples), inside.values());
        });
  }

  private SparseBlock within(int axis, long from, long to) {
    Indices coordinates = tuples().axis(axis);
    if (axis > 0) {
      return take(
          Indices.where(entries(), i -> coordinates.get(i) >= from && coordinates.get(i) < to));
    }
    long first = coordinates.lowerBound(from);
    long end = coordinates.lowerBound(to);
    return new SparseBlock(new Pattern(tuples().range(first, end)), values().slice(0, first, end));
  }

  /** A new dense array with these entries, and {@code fill} everywhere else. */
  public Strided toDense(Scalar fill) {
    Strided dense = Strided.empty(dtype(), shape());
    writeTo(dense, fill);
    return dense;
  }

  /** As {@link #toDense}, into a contiguous array of this block's shape and type. */
  public void writeTo(Strided dense, Scalar fill) {
    try (MemoryScope _ = MemoryScope.open()) {
      dense.copyFrom(fill.toArray());
      Values.put(dense, tuples().linear(), values());
    }
  }

  @Override
  public String toString() {
    return "SparseBlock(%s, %s, %d entries)"
        .formatted(dtype(), Arrays.toString(shape()), entries());
  }
}
