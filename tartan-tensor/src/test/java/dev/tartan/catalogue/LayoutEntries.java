package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operation.after;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Halo;
import dev.tartan.Layouts;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Duplicates;
import dev.tartan.array.NdArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.LinearLayout;
import java.util.List;

/** The ways to move a tensor, and to work on a sparse one's structure. */
final class LayoutEntries {
  private static final boolean[] WRAPS = {true, false};
  private static final long[][] CORNERS = {{4, 0}, {3, 0}};

  static final List<Operation> ALL =
      List.of(
          op("Tensor.redistribute", x -> x.redistribute(as(Spread.TILES, x))),
          op("Tensor.redistribute cyclic", x -> x.redistribute(as(Spread.CYCLIC, x))),
          op("Tensor.resplit", x -> x.resplit(1)),
          op("Tensor.replicate", Tensor::replicate),
          op("Layouts.rebalance", x -> Layouts.rebalance(x.get("2:"))),
          op("Layouts.halo", x -> interiors(Layouts.halo(x, 1), x)),
          op("Layouts.halo widths", x -> interiors(Layouts.halo(x, new long[] {2, 0}, WRAPS), x)),
          op("Layouts.periodicHalo", x -> interiors(Layouts.periodicHalo(x, 1), x)),
          after("Halo.padded", x -> Layouts.halo(x, 1), Halo::padded).showsLayout(),
          after("Halo.interior", x -> Layouts.halo(x, 1), Halo::interior).showsLayout(),
          after("Halo.before", x -> Layouts.halo(x, 1), halo -> halo.before(0)).showsLayout(),
          after("Halo.after", x -> Layouts.halo(x, 1), halo -> halo.after(0)).showsLayout(),
          after("Halo.distribution", x -> Layouts.halo(x, 1), Halo::distribution).showsLayout(),
          op("Layouts.toSubworld", x -> Layouts.toSubworld(x, half(x))),
          op("Layouts.divide", x -> Layouts.divide(x, half(x), 0)).showsLayout(),
          op("Layouts.toWorld", x -> Layouts.toWorld(Layouts.toSubworld(x, half(x)), x.world(), 0)),
          op("Layouts.toLinear", SQUARE, x -> Layouts.toLinear(x, linear(x))).showsLayout(),
          op(
                  "Layouts.fromLinear",
                  SQUARE,
                  x -> Layouts.fromLinear(x.world(), buffer(x), linear(x), x.distribution()))
              .showsLayout(),
          op(
                  "Layouts.convert",
                  SQUARE,
                  x ->
                      Layouts.convert(
                          x.world(),
                          x.distribution().mesh(),
                          buffer(x),
                          linear(x),
                          linear(x.transpose())))
              .showsLayout(),
          op(
              "Sparse.fromCoordinates",
              x -> Sparse.fromCoordinates(x.world(), x.shape(), CORNERS, shares(x))),
          op(
              "Sparse.fromCoordinates rule",
              x ->
                  Sparse.fromCoordinates(
                      x.world(), x.shape(), CORNERS, shares(x), Duplicates.FIRST)),
          op(
              "Sparse.fromCoordinates arrays",
              x ->
                  Sparse.fromCoordinates(
                      x.world(), x.shape(), corners(), NdArray.of(shares(x)), Duplicates.MAX)),
          op(
              "Sparse.fromCoordinates placed",
              x ->
                  Sparse.fromCoordinates(
                      x.world(),
                      x.distribution(),
                      corners(),
                      NdArray.of(shares(x)),
                      Duplicates.SUM)),
          op("Sparse.zeros", x -> Sparse.zeros(x.world(), x.dtype(), x.shape())),
          op("Sparse.fromDense", x -> Sparse.fromDense(x, 1)),
          op("Sparse.nnz", Sparse::nnz).showsStorage(),
          op("Sparse.localCoordinates", x -> Sparse.localCoordinates(x, 0))
              .showsStorage()
              .showsLayout(),
          op("Sparse.localValues", Sparse::localValues).showsStorage().showsLayout(),
          op("Sparse.pattern", Sparse::pattern).showsStorage(),
          op("Sparse.mapStored", x -> Sparse.mapStored(x, Math::exp)).showsStorage(),
          op("Sparse.prune", x -> Sparse.prune(x.withFill(2))).showsStorage(),
          op("Sparse.rebalance", Sparse::rebalance).showsStorage(),
          op("Sparse.rebalance axis", x -> Sparse.rebalance(x, 1)).showsStorage());

  private LayoutEntries() {}

  private static Distribution as(Spread spread, Tensor x) {
    return spread.of(x.world().size(), 0, x.shape());
  }

  private static Tensor interiors(Halo halo, Tensor x) {
    return x.world().distributed(halo.distribution()).fromLocal(halo.interior());
  }

  private static World half(Tensor x) {
    return x.world().subworld(x.world().rank() % 2);
  }

  private static LinearLayout linear(Tensor x) {
    return LinearLayout.of(x.distribution());
  }

  private static NdArray buffer(Tensor x) {
    return x.local().copy().reshape(-1);
  }

  private static NdArray[] corners() {
    return new NdArray[] {NdArray.of(CORNERS[0]), NdArray.of(CORNERS[1])};
  }

  /** Values whose sum, maximum and first do not depend on how many ranks give them. */
  private static double[] shares(Tensor x) {
    return x.world().rank() == 0 ? new double[] {2, 5} : new double[2];
  }
}
