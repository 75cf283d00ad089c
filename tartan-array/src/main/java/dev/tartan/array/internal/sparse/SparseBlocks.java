package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds sparse blocks from coordinates, from dense arrays and from other blocks. */
public final class SparseBlocks {
  private SparseBlocks() {}

  /** A block with no entries. */
  public static SparseBlock empty(DType dtype, long... shape) {
    List<Indices> axes = Arrays.stream(shape).mapToObj(extent -> Indices.empty(0, extent)).toList();
    return new SparseBlock(new Pattern(new Tuples(shape, axes, 0)), Strided.empty(dtype, 0));
  }

  /** A block of distinct entries in any order. It shares their arrays if they are in order. */
  public static SparseBlock of(Tuples tuples, Strided values) {
    return of(tuples, values, Duplicates.REFUSE);
  }

  /** A block of entries in any order, with a rule for duplicates. It may share their arrays. */
  public static SparseBlock of(Tuples tuples, Strided values, Duplicates rule) {
    return of(tuples, values, rule, position -> position);
  }

  /** The same, where an error names a position as {@code describe} translates it. */
  public static SparseBlock of(
      Tuples tuples, Strided values, Duplicates rule, UnaryOperator<long[]> describe) {
    return switch (rule) {
      case SUM -> of(tuples, values, Monoid.SUM);
      case MIN -> of(tuples, values, Monoid.MIN);
      case MAX -> of(tuples, values, Monoid.MAX);
      case FIRST, LAST, REFUSE ->
          SparseBlock.scoped(() -> pickOne(Grouping.of(tuples), values, rule, describe));
    };
  }

  /** A block of entries in any order, whose duplicates are combined. It may share their arrays. */
  public static SparseBlock of(Tuples tuples, Strided values, Monoid duplicates) {
    if (TupleSort.isStrictlySorted(tuples)) {
      return SparseBlock.scoped(
          () -> fold(new Grouping(new Pattern(tuples), null, null), values, duplicates));
    }
    return SparseBlock.scoped(
        () -> {
          TupleSort.Valued entries = TupleSort.presorted(tuples, values);
          return fold(Grouping.of(entries.tuples()), entries.values(), duplicates);
        });
  }

  /** One entry for each group: the combination of its values, which are in the entries' order. */
  public static SparseBlock fold(Grouping groups, Strided values, Monoid monoid) {
    Algebra algebra = Algebra.of(monoid, values.dtype());
    Strided arranged = groups.arrange(Values.contiguous(values, values.dtype()));
    Indices starts = groups.bounds();
    return new SparseBlock(
        groups.keys(), starts == null ? arranged : RowSums.of(algebra, starts, arranged));
  }

  private static SparseBlock pickOne(
      Grouping groups, Strided values, Duplicates rule, UnaryOperator<long[]> describe) {
    Strided arranged = groups.arrange(Values.contiguous(values, values.dtype()));
    Indices starts = groups.bounds();
    if (starts == null) {
      return new SparseBlock(groups.keys(), arranged);
    }
    long count = groups.keys().count();
    if (rule == Duplicates.REFUSE) {
      long group = Indices.where(count, g -> starts.get(g + 1) - starts.get(g) > 1).get(0);
      throw new IllegalArgumentException(
          "position %s is given %d times, and the rule for duplicates is REFUSE"
              .formatted(
                  Arrays.toString(describe.apply(groups.keys().tuples().get(group))),
                  starts.get(group + 1) - starts.get(group)));
    }
    Indices picked =
        rule == Duplicates.FIRST
            ? starts.range(0, count)
            : Indices.compute(count, starts.get(count), group -> starts.get(group + 1) - 1);
    return new SparseBlock(groups.keys(), Values.take(arranged, picked));
  }

  /** The elements of a dense array that the fill cannot stand for. */
  public static SparseBlock fromDense(Strided dense, Scalar fill) {
    return SparseBlock.scoped(
        () -> {
          Indices positions = Values.positionsUnlike(dense, fill.astype(dense.dtype()));
          Tuples tuples = Tuples.ofLinear(dense.shape(), positions);
          return new SparseBlock(
              new Pattern(tuples),
              dense.isContiguous() ? Values.take(dense, positions) : Values.at(dense, tuples));
        });
  }

  /** The union of blocks of one shape and type, combined where several have an entry. */
  public static SparseBlock merge(List<SparseBlock> blocks, Monoid monoid) {
    List<SparseBlock> occupied = blocks.stream().filter(block -> block.entries() > 0).toList();
    if (occupied.size() < 2) {
      return occupied.isEmpty() ? blocks.getFirst() : occupied.getFirst();
    }
    return SparseBlock.scoped(
        () ->
            of(
                joinTuples(occupied.stream().map(SparseBlock::tuples).toList()),
                joinValues(occupied),
                monoid));
  }

  /** Blocks of one type laid end to end along an axis. */
  public static SparseBlock concat(List<SparseBlock> blocks, int axis) {
    long extent = blocks.stream().mapToLong(block -> block.tuples().extent(axis)).sum();
    return SparseBlock.scoped(
        () -> {
          List<Tuples> shifted = new ArrayList<>();
          long next = 0;
          for (SparseBlock block : blocks) {
            long offset = next;
            Indices old = block.tuples().axis(axis);
            Indices moved = Indices.compute(old.size(), extent, i -> old.get(i) + offset);
            shifted.add(block.tuples().withAxis(axis, extent, moved));
            next += block.tuples().extent(axis);
          }
          return of(joinTuples(shifted), joinValues(blocks));
        });
  }

  /** The tuples of several lists of one shape, one list after another. */
  public static Tuples joinTuples(List<Tuples> lists) {
    long[] shape = lists.getFirst().shape();
    List<Indices> axes = new ArrayList<>();
    for (int axis : AxisLists.range(0, shape.length)) {
      List<Strided> parts = lists.stream().map(list -> list.axis(axis).array()).toList();
      axes.add(Indices.of(Values.join(parts, Indices.typeFor(shape[axis]))));
    }
    return new Tuples(shape, axes, lists.stream().mapToLong(Tuples::count).sum());
  }

  private static Strided joinValues(List<SparseBlock> blocks) {
    return Values.join(
        blocks.stream().map(SparseBlock::values).toList(), blocks.getFirst().dtype());
  }
}
