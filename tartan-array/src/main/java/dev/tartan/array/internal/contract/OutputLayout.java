package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Term;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Chooses the memory order of a new result. In the order in which its operands lie, a product is a
 * plain matrix that needs no scattering.
 */
public final class OutputLayout {
  /** A smaller result is in cache, where its order matters little. */
  private static final long LEAST_BYTES = 4 << 20;

  /** Later operations do best on row-major arrays, so another order must win by this much. */
  private static final double LEAST_GAIN = 1.15;

  private OutputLayout() {}

  /** Returns an uninitialised array for the product, row-major or a transposed view of one. */
  public static Strided allocate(
      Term.Dense a, Term.Dense b, DType dtype, long[] shape, int[] labels, Semiring semiring) {
    Strided rowMajor = Strided.empty(dtype, shape);
    if (rowMajor.byteSize() < LEAST_BYTES
        || a.array().dtype() != dtype
        || b.array().dtype() != dtype
        || !Kernels.computeIn(dtype)
        || Math.min(a.array().size(), b.array().size()) == 0) {
      return rowMajor;
    }
    int[] aLast = following(a, b, labels);
    int[] bLast = following(b, a, labels);
    boolean aLarger = a.array().size() >= b.array().size();
    SemiringOps ring = SemiringOps.of(semiring);
    Strided natural = inOrder(rowMajor, labels, aLarger ? aLast : bLast);
    Strided thin = inOrder(rowMajor, labels, aLarger ? bLast : aLast);
    double naturalCycles = Routes.best(job(a, b, natural, labels, ring)).cycles();
    double thinCycles = Routes.best(job(a, b, thin, labels, ring)).cycles();
    Engine engine = Routes.best(job(a, b, rowMajor, labels, ring));
    // The estimates miss how much blocks lose when they must suit two orders at once.
    boolean packs = !(engine instanceof BlasProduct || engine instanceof LoopNest);
    boolean gains =
        (packs && !Arrays.equals(labels, aLast) && !Arrays.equals(labels, bLast))
            || engine.cycles() > LEAST_GAIN * Math.min(naturalCycles, thinCycles);
    return !gains ? rowMajor : naturalCycles > LEAST_GAIN * thinCycles ? thin : natural;
  }

  /** Returns a view of the same shape and memory, whose axes lie in the order of other labels. */
  private static Strided inOrder(Strided rowMajor, int[] labels, int[] order) {
    return rowMajor
        .reshape(AxisLists.extents(rowMajor.shape(), AxisLists.positions(labels, order)))
        .transpose(AxisLists.positions(order, labels));
  }

  /** The output's labels: those of both operands, then of {@code outer}, then of {@code inner}. */
  private static int[] following(Term.Dense inner, Term.Dense outer, int[] labels) {
    int[] first = inMemoryOrder(outer);
    int[] last = inMemoryOrder(inner);
    return AxisLists.common(AxisLists.union(AxisLists.common(last, first), first, last), labels);
  }

  private static int[] inMemoryOrder(Term.Dense term) {
    return IntStream.range(0, term.labels().length)
        .boxed()
        .sorted(Comparator.comparingLong(axis -> -Math.abs(term.array().stride(axis))))
        .mapToInt(axis -> term.labels()[axis])
        .toArray();
  }

  private static Job job(Term.Dense a, Term.Dense b, Strided out, int[] labels, SemiringOps ring) {
    List<Axis> axes = Labels.axes(a.array(), a.labels(), b.array(), b.labels(), out, labels);
    return new Job(
        ring, Operand.of(a.array()), Operand.of(b.array()), Operand.of(out), axes, false);
  }
}
