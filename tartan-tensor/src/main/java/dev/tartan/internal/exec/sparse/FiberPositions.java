package dev.tartan.internal.exec.sparse;

import static dev.tartan.array.internal.elementwise.Ufunc.apply;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import java.util.stream.IntStream;

/**
 * Finds the first match in each fiber, stored or not. Either each fiber lies on one rank, or the
 * only fiber is the whole tensor, in row-major order over the ranks.
 */
final class FiberPositions {
  private final SparseShard tensor;
  private final int[] axes;
  private final Fibers fibers;
  private final Strided positions;
  private final Strided nowhere = Strided.scalar(DType.INT64, Long.MAX_VALUE);

  FiberPositions(SparseShard tensor, int[] axes, Fibers fibers) {
    long _ = Axes.size(fibers.extents());
    this.tensor = tensor;
    this.axes = axes;
    this.fibers = fibers;
    this.positions = tensor.globalTuples().select(axes).linear().array().as(DType.INT64);
  }

  /** The first position, by fiber, that matches: given by entry, and for the fill. Collective. */
  Strided first(Strided matches, Strided fillMatches) {
    Strided firstStored = fibers.fold(apply(Op.WHERE, matches, positions, nowhere), Monoid.MIN);
    Strided inGap = apply(Op.LOGICAL_AND, fillMatches, fibers.hasGaps());
    return apply(Op.MINIMUM, firstStored, apply(Op.WHERE, inGap, firstGaps(), nowhere));
  }

  /** Entry number n of a fiber is at position n until the first gap. A full fiber's is its end. */
  private Strided firstGaps() {
    Strided numbers = entryNumbers().array();
    Strided displaced = apply(Op.WHERE, apply(Op.EQUAL, numbers, positions), nowhere, numbers);
    return apply(Op.MINIMUM, fibers.fold(displaced, Monoid.MIN), fibers.stored());
  }

  private Indices entryNumbers() {
    boolean shared = axes.length == tensor.ndim() && axes.length > 0;
    long earlier =
        shared ? IntStream.range(0, tensor.world().rank()).mapToLong(tensor::entriesOn).sum() : 0;
    Grouping groups = fibers.groups();
    Indices starts = groups.starts();
    Indices numbers = Indices.empty(positions.size(), Long.MAX_VALUE);
    for (long fiber = 0; fiber + 1 < starts.size(); fiber++) {
      for (long i = starts.get(fiber); i < starts.get(fiber + 1); i++) {
        numbers.set(groups.entry(i), earlier + i - starts.get(fiber));
      }
    }
    return numbers;
  }
}
