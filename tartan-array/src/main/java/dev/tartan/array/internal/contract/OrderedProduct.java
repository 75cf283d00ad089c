package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The dense contraction of reproducible mode. The bits of an element depend on its terms and on the
 * order of the labels, and never on strides, threads, or which other elements are computed with it.
 *
 * <p>The terms of an element are taken in the row-major order of the summed labels, in blocks of
 * {@link OrderedSums#DEPTH}. Each block is a chain of multiply-adds from zero, and the blocks' sums
 * join the output in turn. {@link OrderedTiles} and {@link OrderedChains} both do exactly that, so
 * either may serve any shape.
 */
final class OrderedProduct {
  private final SemiringOps ring;
  private final int[] aLabels;
  private final int[] bLabels;
  private final int[] outLabels;

  OrderedProduct(SemiringOps ring, int[] aLabels, int[] bLabels, int[] outLabels) {
    this.ring = ring;
    this.aLabels = aLabels;
    this.bLabels = bLabels;
    this.outLabels = outLabels;
  }

  /** Sets {@code out} to the product, or adds the product to it. No array is empty. */
  void run(Strided a, Strided b, Strided out, boolean add) {
    try (MemoryScope _ = MemoryScope.open()) {
      Strided x = converted(a, out);
      Strided y = converted(b, out);
      if (!out.dtype().isComplex()) {
        real(x, y, out, add);
        return;
      }
      real(x.real(), y.real(), out.real(), add);
      boolean addsToImaginary = add;
      if (x.dtype().isComplex()) {
        real(x.imag(), y.real(), out.imag(), addsToImaginary);
        addsToImaginary = true;
      }
      if (y.dtype().isComplex()) {
        real(x.real(), y.imag(), out.imag(), addsToImaginary);
      } else if (!addsToImaginary) {
        out.imag().fill(0);
      }
      if (x.dtype().isComplex() && y.dtype().isComplex()) {
        // Either factor may carry the sign, with the same bits.
        boolean first = x.size() < y.size();
        Strided negated = Ufunc.apply(Op.NEGATIVE, (first ? x : y).imag());
        real(first ? negated : x.imag(), first ? y.imag() : negated, out.real(), true);
      }
    }
  }

  private Strided converted(Strided operand, Strided out) {
    DType dtype = operand.dtype().isComplex() ? out.dtype() : out.dtype().realType();
    if (ring.kind() == SemiringOps.Kind.PLUS_TIMES || operand.dtype() == dtype) {
      return operand.as(dtype);
    }
    Strided cast = Strided.empty(dtype, operand.shape());
    int[] axes = IntStream.range(0, cast.ndim()).toArray();
    List<Axis> moves = Labels.axes(operand, axes, cast, axes, cast, axes);
    Job.Operand from = Job.Operand.of(operand);
    Job.Operand to = Job.Operand.of(cast);
    new Conversion(new Job(ring, from, to, to, moves, false), from, to, moves).widen();
    return cast;
  }

  private void real(Strided a, Strided b, Strided out, boolean add) {
    List<Axis> kept = new ArrayList<>();
    List<Axis> summed = new ArrayList<>();
    for (Axis axis : Labels.axes(a, aLabels, b, bLabels, out, outLabels)) {
      if (axis.extent() > 1) {
        (axis.c() == 0 ? summed : kept).add(axis);
      }
    }
    boolean plusTimes = ring.kind() == SemiringOps.Kind.PLUS_TIMES;
    if (summed.isEmpty() && plusTimes) {
      elementwise(along(kept, a, Role.A), along(kept, b, Role.B), along(kept, out, Role.C), add);
      return;
    }
    // A job reorders its axes, so the summed ones stay outside it.
    Job outputs =
        new Job(ring, Job.Operand.of(a), Job.Operand.of(b), Job.Operand.of(out), kept, add);
    try {
      OrderedTiles tiles = plusTimes ? OrderedTiles.find(outputs, summed) : null;
      if (tiles != null) {
        tiles.run();
      } else {
        new OrderedChains(outputs, summed).run();
      }
    } finally {
      Reference.reachabilityFence(a);
      Reference.reachabilityFence(b);
      Reference.reachabilityFence(out);
    }
  }

  private static void elementwise(Strided a, Strided b, Strided out, boolean add) {
    if (add) {
      Ufunc.applyInto(out, Op.ADD_SCALED, out, b, a);
    } else {
      Ufunc.applyInto(out, Op.MULTIPLY, a, b);
    }
  }

  /** Views an array with an axis for each loop of a nest. */
  private static Strided along(List<Axis> nest, Strided array, Role role) {
    long[] shape = nest.reversed().stream().mapToLong(Axis::extent).toArray();
    long bytes = array.dtype().byteSize();
    long[] strides =
        nest.reversed().stream().mapToLong(axis -> axis.stride(role) / bytes).toArray();
    return array.view(Strides.of(shape, strides, array.layout().offset()));
  }
}
