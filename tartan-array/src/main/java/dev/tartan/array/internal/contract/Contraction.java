package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.array.internal.copy.CopyPlan;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense contraction on one rank, on its threads.
 *
 * <p>Every axis has an int label. A label that the output lacks is summed; one that an operand
 * repeats takes its diagonal; an operand's extent of 1 is broadcast. Arrays may have any strides
 * and types. The arithmetic is done in the output's type, which must be one that the semiring
 * computes in, and the output must not overlap an operand.
 *
 * <p>The result's bits depend on the operands' values, shapes and strides, the number of threads
 * and the machine, and never on timing or addresses. In reproducible mode neither strides nor
 * threads matter; see {@link OrderedProduct}.
 */
public final class Contraction {
  private Contraction() {}

  /** Computes out = a ⊗ b, or adds that product to {@code out} if {@code accumulate}. */
  public static void contract(
      Strided a,
      int[] aLabels,
      Strided b,
      int[] bLabels,
      Strided out,
      int[] outLabels,
      Semiring semiring,
      boolean accumulate) {
    SemiringOps ring = SemiringOps.of(semiring);
    requireOutput(out, ring, a, b);
    boolean empty = a.size() == 0 || b.size() == 0 || out.size() == 0;
    try {
      if (!empty && ring.roundsSums(out.dtype()) && ReproducibleSum.isEnabled()) {
        new OrderedProduct(ring, aLabels, bLabels, outLabels).run(a, b, out, accumulate);
        return;
      }
      Shortcut shortcut =
          empty ? null : Shortcuts.find(a, aLabels, b, bLabels, out, outLabels, ring);
      if (shortcut != null) {
        shortcut.run(a.address(), b.address(), out.address(), accumulate);
        return;
      }
      List<Axis> axes = Labels.axes(a, aLabels, b, bLabels, out, outLabels);
      if (!empty) {
        Scheduler.run(
            new Job(ring, Operand.of(a), Operand.of(b), Operand.of(out), axes, accumulate));
      } else if (!accumulate) {
        fillZero(out, ring);
      }
    } finally {
      Reference.reachabilityFence(a);
      Reference.reachabilityFence(b);
      Reference.reachabilityFence(out);
    }
  }

  /** The same for one operand: a sum, a diagonal, a permutation, or all three. */
  public static void contract(
      Strided a,
      int[] aLabels,
      Strided out,
      int[] outLabels,
      Semiring semiring,
      boolean accumulate) {
    SemiringOps ring = SemiringOps.of(semiring);
    requireOutput(out, ring, a, a);
    Strided one = one(out.dtype().realType(), ring);
    int[] none = {};
    List<Axis> axes = Labels.axes(a, aLabels, one, none, out, outLabels);
    boolean permutes = out.size() > 0 && Nests.count(axes) == out.size();
    try {
      if (permutes && a.dtype() == out.dtype() && !accumulate) {
        CopyPlan.of(a.dtype().byteSize(), axes).run(a.address(), out.address());
      } else {
        contract(a, aLabels, one, none, out, outLabels, ring, accumulate);
      }
    } finally {
      Reference.reachabilityFence(a);
      Reference.reachabilityFence(out);
    }
  }

  /** Computes out = beta ⊗ source, for a 0-d {@code beta} and two arrays of one shape. */
  public static void scale(Strided beta, Strided source, Strided out, Semiring semiring) {
    int[] labels = IntStream.range(0, out.ndim()).toArray();
    contract(source, labels, beta, new int[0], out, labels, semiring, false);
  }

  /** Sets every element to the semiring's zero. */
  public static void fillZero(Strided out, Semiring semiring) {
    SemiringOps ring = SemiringOps.of(semiring);
    DType dtype = out.dtype();
    Strided zero =
        IntegerLimits.isIntegral(dtype)
            ? Strided.scalar(dtype, ring.longZero(dtype))
            : Strided.scalar(dtype, ring.zero());
    Copy.copy(zero.broadcastTo(out.shape()), out);
  }

  static Strided one(DType dtype, SemiringOps ring) {
    return IntegerLimits.isIntegral(dtype)
        ? Strided.scalar(dtype, ring.longOne(dtype))
        : Strided.scalar(dtype, ring.one());
  }

  private static void requireOutput(Strided out, SemiringOps ring, Strided a, Strided b) {
    out.requireWritable();
    DType dtype = out.dtype();
    DType needed = ring.computeType(a.dtype().promote(b.dtype()));
    if (ring.computeType(dtype) != dtype || (needed.isComplex() && !dtype.isComplex())) {
      throw new IllegalArgumentException(
          "%s of %s and %s gives %s, not %s".formatted(ring, a.dtype(), b.dtype(), needed, dtype));
    }
    for (int axis = 0; axis < out.ndim(); axis++) {
      if (out.stride(axis) == 0 && out.extent(axis) > 1 && out.size() > 0) {
        throw new IllegalArgumentException(
            "the output of shape " + Arrays.toString(out.shape()) + " is a broadcast view");
      }
    }
  }
}
