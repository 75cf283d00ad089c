package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;

/**
 * Where a product must lie for each rank to write its part of a result that {@linkplain
 * Equation#spreads has more axes}, without communicating.
 *
 * @param result of the axes that share a label only one is cut, and that in blocks
 */
public record Spread(Distribution product, Distribution result) {
  /** The spread whose result lies as nearly as it can like a tensor of the result's shape. */
  public static Spread toward(Equation equation, Distribution target) {
    return of(equation, equation.written(), target, target);
  }

  /** The spread that leaves the product where it is, as nearly as it can. */
  public static Spread from(Equation equation, Distribution product) {
    Distribution whole =
        Distribution.replicated(product.mesh(), equation.shape(equation.written()));
    return of(equation, equation.output(), product, whole);
  }

  private static Spread of(
      Equation equation, Labels labels, Distribution model, Distribution result) {
    Mapping mapping = Mapping.uncut(model.mesh());
    for (int label : labels.toArray()) {
      Placement cut = model.placement(Mapping.carrier(labels, model, label));
      boolean needsBlocks =
          cut.kind() == Placement.Kind.CYCLIC && equation.written().repeats(label);
      mapping =
          mapping.with(
              label,
              needsBlocks ? Placement.blocks(model.mesh(), cut.extent(), cut.meshAxes()) : cut);
    }
    return new Spread(
        mapping.distribute(equation.output(), equation.shape(equation.output())),
        mapping.distribute(equation.written(), result));
  }
}
