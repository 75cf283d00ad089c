package dev.tartan.array.internal.sparse;

import org.jspecify.annotations.Nullable;

/**
 * Small numbers for the columns of a matrix, in their order, so that an array can have a slot for
 * each. Where most columns would be empty, only the occupied ones are numbered.
 */
final class Columns {
  private final Pattern pattern;
  private final int[] axes;
  private final long[] shape;
  private final @Nullable Pattern occupied;

  Columns(Rows matrix) {
    this.pattern = matrix.block().pattern();
    this.axes = matrix.columnAxes();
    this.shape = AxisLists.extents(matrix.block().shape(), axes);
    this.occupied = Rows.affordable(shape, pattern.count()) ? null : pattern.groupBy(axes).keys();
  }

  /** How many numbers there are. */
  long count() {
    return occupied == null ? AxisLists.product(shape) : occupied.count();
  }

  /** The number of each entry's column. */
  Indices ofEntries() {
    return occupied == null ? pattern.linear(axes) : pattern.groupNumbers(axes);
  }

  /** The same numbers for another matrix's entries; a column without one gets {@link #count()}. */
  Indices ofEntries(Rows other) {
    Pattern entries = other.block().pattern();
    if (occupied == null) {
      return entries.linear(other.columnAxes());
    }
    Indices found = occupied.find(entries.tuples().select(other.columnAxes()));
    long absent = count();
    return Indices.compute(found.size(), absent, i -> found.get(i) < 0 ? absent : found.get(i));
  }

  /** The coordinates of numbered columns. */
  Tuples coordinates(Indices numbers) {
    return occupied == null ? Tuples.ofLinear(shape, numbers) : occupied.tuples().take(numbers);
  }
}
