package dev.tartan.internal.exec;

import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.rules.Cumulative;
import dev.tartan.internal.exec.dense.rules.DenseLanes;
import dev.tartan.internal.exec.dense.rules.DenseMap;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Lists;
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
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says where a primitive's result will lie, without running it. Nothing here communicates. */
public final class Placements {
  private Placements() {}

  /** Returns the distribution, or null where the entries or the rule's own choices decide it. */
  public static @Nullable Distribution of(Ranks world, Primitive primitive, List<Value> operands) {
    if (primitive instanceof Create create) {
      return create.distribution();
    }
    boolean dense = operands.stream().noneMatch(Value::isSparse);
    return switch (primitive) {
      case Move move -> move.target();
      case Convert _, Update _ -> operands.getFirst().distribution();
      case Visit _ -> Distribution.replicated(world.size(), operands.getFirst().shape());
      case Contract contract -> Plans.of(contract, operands).distribution();
      case View view -> of(view, operands.getFirst().distribution(), dense);
      case ElementMap _ -> dense ? DenseMap.distribution(operands) : null;
      case Fold fold ->
          dense ? DenseLanes.distribution(fold, Alignment.of(operands).result()) : null;
      case Join join -> dense ? Joining.distribution(operands, join.axis()) : null;
      case Scan scan -> Cumulative.distribution(scan, operands.getFirst().distribution());
      case Pad pad -> Joining.grown(operands.getFirst().distribution(), Lists.longs(pad.extents()));
      case Create _, Gather _, Scatter _, Opaque _ -> null;
    };
  }

  private static @Nullable Distribution of(View view, Distribution source, boolean dense) {
    if (view instanceof View.Transpose it) {
      return Distributions.permute(source, Lists.ints(it.order()));
    }
    if (view instanceof View.InsertAxis it) {
      return Distributions.insertAxis(source, it.axis(), 1);
    }
    return !dense
        ? null
        : switch (view) {
          case View.Section it -> Slicing.distribution(source, it.box());
          case View.DropAxes it ->
              Distributions.dropAxes(
                  Distributions.makeWhole(source, Lists.ints(it.axes())), Lists.ints(it.axes()));
          case View.Broadcast it -> Broadcasts.stretch(source, Lists.longs(it.extents()));
          case View.Reshape it -> Reshape.distribution(source, Lists.longs(it.extents()));
          case View.Roll _, View.Triangle _ -> source;
          case View.Diagonal _, View.DiagonalMatrix _, View.Transpose _, View.InsertAxis _ -> null;
        };
  }
}
