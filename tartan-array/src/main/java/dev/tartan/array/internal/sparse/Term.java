package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;

/** An operand of a local contraction, with one label for each axis. Labels may repeat. */
public sealed interface Term {
  /** A sparse operand, whose unstored entries are the semiring's zero. */
  static Sparse of(SparseBlock block, int... labels) {
    return new Sparse(block, labels);
  }

  /** A dense operand. */
  static Dense of(Strided array, int... labels) {
    return new Dense(array, labels);
  }

  /** The label of each axis. */
  int[] labels();

  /** The extent of each axis. */
  long[] shape();

  /** The operand with each label on one axis only: the diagonal of those that shared it. */
  Term diagonal();

  /** The axis that carries each of some labels. */
  default int[] axesOf(int[] wanted) {
    return AxisLists.positions(labels(), wanted);
  }

  /** See {@link #of(SparseBlock, int...)}. */
  @SuppressWarnings("ArrayRecordComponent") // Terms are neither compared nor changed.
  record Sparse(SparseBlock block, int[] labels) implements Term {
    @Override
    public long[] shape() {
      return block.shape();
    }

    @Override
    public Sparse diagonal() {
      int[] distinct = AxisLists.union(labels);
      if (distinct.length == labels.length) {
        return this;
      }
      SparseBlock kept = block;
      for (int axis = 0; axis < labels.length; axis++) {
        Indices own = kept.tuples().axis(axis);
        Indices first = kept.tuples().axis(AxisLists.indexOf(labels, labels[axis]));
        if (AxisLists.indexOf(labels, labels[axis]) != axis) {
          kept = kept.take(Indices.where(kept.entries(), i -> own.get(i) == first.get(i)));
        }
      }
      Pattern pattern = new Pattern(kept.tuples().select(axesOf(distinct)));
      return new Sparse(new SparseBlock(pattern, kept.values()), distinct);
    }

    /** The block seen as a matrix, with all its labels shared between the row and the column. */
    Rows rows(int[] rowLabels, int[] columnLabels) {
      return new Rows(block, axesOf(rowLabels), axesOf(columnLabels));
    }

    /** The block with its axes in the order of {@code wanted}, which has all its labels. */
    SparseBlock ordered(int[] wanted) {
      return block.transposed(axesOf(wanted));
    }
  }

  /** See {@link #of(Strided, int...)}. */
  @SuppressWarnings("ArrayRecordComponent") // Terms are neither compared nor changed.
  record Dense(Strided array, int[] labels) implements Term {
    @Override
    public long[] shape() {
      return array.shape();
    }

    @Override
    public Dense diagonal() {
      int[] distinct = AxisLists.union(labels);
      if (distinct.length == labels.length) {
        return this;
      }
      long[] strides = new long[distinct.length];
      for (int axis = 0; axis < labels.length; axis++) {
        strides[AxisLists.indexOf(distinct, labels[axis])] += array.stride(axis);
      }
      long[] shape = AxisLists.extents(shape(), axesOf(distinct));
      return new Dense(array.view(Strides.of(shape, strides, array.layout().offset())), distinct);
    }

    /** A view with the axes in the order of {@code wanted}, which has all its labels. */
    Strided ordered(int[] wanted) {
      return array.transpose(axesOf(wanted));
    }
  }
}
