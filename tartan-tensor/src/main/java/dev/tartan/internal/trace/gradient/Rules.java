package dev.tartan.internal.trace.gradient;

import dev.tartan.internal.composite.Structure;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Pad;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Scan;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.internal.op.Visit;
import dev.tartan.internal.op.Worlds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rule of a primitive. */
final class Rules {
  private Rules() {}

  static List<@Nullable Value> pullBack(Primitive primitive, Step step) {
    return switch (primitive) {
      case ElementMap map ->
          new FormulaSlopes(step).of(map.formula(), step.compactSlope(), step.result());
      case Fold fold -> FoldSlopes.of(fold, step);
      case Scan scan -> step.each(_ -> ScanSlopes.of(scan, step));
      case Contract contract -> ContractSlopes.of(contract, step);
      case View view -> step.each(_ -> ViewSlopes.of(view, step.operand(0), step.slope()));
      case Join join -> ViewSlopes.ofJoin(join.axis(), step);
      case Pad pad -> step.each(_ -> new View.Section(pad.inside()).on(step.slope()));
      case Update update -> ViewSlopes.ofUpdate(update, step);
      case Gather gather -> step.each(_ -> IndexSlopes.ofGather(gather, step));
      case Scatter scatter -> IndexSlopes.ofScatter(scatter, step);
      case Move _ -> step.each(_ -> step.compactSlope());
      case Convert _ -> step.each(_ -> converted(step));
      case Visit _ -> step.each(_ -> returned(step.slope(), step.operand(0).world()));
      case Opaque opaque -> OpaqueSlopes.of(opaque, step);
      case Create _ -> throw new AssertionError("a constant is never noted");
    };
  }

  /** A new fill replaces the elements that are not stored. */
  private static Value converted(Step step) {
    Value x = step.operand(0);
    return x.isSparse() && step.result().isSparse()
        ? step.compactSlope().mul(Structure.pattern(x))
        : step.compactSlope();
  }

  /** Ranks that worked apart on a replicated tensor must have found the same slope for it. */
  private static Value returned(Value slope, Ranks home) {
    return Worlds.visit(slope.replicate(), home, home.size() > slope.world().size());
  }
}
