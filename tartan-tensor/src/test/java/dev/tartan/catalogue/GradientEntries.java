package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.WIDE;
import static dev.tartan.catalogue.Operation.after;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Tensor;
import java.util.List;

/** Gradients, of losses that are polynomials. */
final class GradientEntries {
  static final List<Operation> ALL =
      List.of(
          op(
                  "Gradients.of",
                  MATRIX,
                  WIDE,
                  (x, y) ->
                      Gradients.of(in -> total(in.get(0).matmul(in.get(1))), List.of(x, y))
                          .gradients())
              .multiplies(),
          op("Gradients.stop", Gradients::stop),
          after("Gradients.value", GradientEntries::ofSum, Gradients::value),
          after("Gradients.gradients", GradientEntries::ofSum, Gradients::gradients),
          after("Gradients.toString", GradientEntries::ofSum, Gradients::toString).showsLayout());

  private GradientEntries() {}

  private static Gradients ofSum(Tensor x) {
    return Gradients.of(in -> total(in.getFirst()), List.of(x));
  }

  private static Tensor total(Tensor x) {
    return Elementwise.real(x.sum());
  }
}
