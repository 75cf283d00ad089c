package dev.tartan.internal.exec;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.internal.exec.tiled.Retiling;
import dev.tartan.internal.exec.tiled.TiledContraction;
import dev.tartan.internal.exec.tiled.TiledLanes;
import dev.tartan.internal.exec.tiled.TiledMap;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.exec.tiled.blocks.TiledReshape;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.plan.internal.spec.Spec;
import java.util.Arrays;
import java.util.List;

/** The rule for each primitive that has a tiled operand. */
final class TiledRules {
  private TiledRules() {}

  static Value run(Primitive primitive, List<Value> operands) {
    TiledShard x = (TiledShard) operands.stream().filter(Value::isTiled).findFirst().orElseThrow();
    return switch (primitive) {
      case ElementMap map -> TiledMap.run(map, operands);
      case Contract contract -> TiledContraction.run(contract, operands);
      case Fold fold -> TiledLanes.run(fold, operands);
      case View view -> view(view, x);
      case Convert convert when convert.storage() == Storage.DENSE -> Retiling.toDense(x);
      case Move move when move.target().equals(x.distribution()) -> x;
      default -> throw Require.notDense(x, primitive.name());
    };
  }

  private static Value view(View view, TiledShard x) {
    int[] axes = AxisLists.range(0, x.ndim());
    return switch (view) {
      case View.Transpose it -> x.transposed(Lists.ints(it.order()));
      case View.Reshape it -> TiledReshape.of(x, Lists.longs(it.extents()));
      case View.Section it -> Retiling.section(x, it.box().toArray(Slice[]::new));
      case View.InsertAxis it -> {
        int[] sources = new int[x.ndim() + 1];
        Arrays.setAll(sources, axis -> axis == it.axis() ? -1 : axis < it.axis() ? axis : axis - 1);
        yield x.with(x.structure().withAxes(sources));
      }
      case View.DropAxes it when it.axes().size() < x.ndim() && !moves(x, it.axes()) ->
          x.with(x.structure().withAxes(AxisLists.without(axes, Lists.ints(it.axes()))));
      case View.Diagonal it when it.offset() == 0 && x.extent(it.axis1()) == x.extent(it.axis2()) ->
          diagonal(it, x);
      default -> throw Require.notDense(x, view.name());
    };
  }

  private static Value diagonal(View.Diagonal view, TiledShard x) {
    int[] labels = AxisLists.range(0, x.ndim());
    int[] others = AxisLists.without(labels, new int[] {view.axis1(), view.axis2()});
    labels[view.axis2()] = view.axis1();
    Spec spec =
        Spec.ofLabels(
            List.of(Lists.of(labels)), Lists.of(AxisLists.union(others, new int[] {view.axis1()})));
    return TiledContraction.run(Contract.of(spec), List.of(x));
  }

  private static boolean moves(TiledShard x, List<Integer> axes) {
    return x.structure().symmetry().mirrors().stream()
        .anyMatch(mirror -> axes.stream().anyMatch(axis -> mirror.source(axis) != axis));
  }
}
