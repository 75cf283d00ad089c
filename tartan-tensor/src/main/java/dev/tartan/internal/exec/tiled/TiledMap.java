package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.rules.DenseMap;
import dev.tartan.internal.exec.dense.shape.Stretching;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Overlay;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.BoundedCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rule for elementwise formulas, of whose operands some are tiled. */
public final class TiledMap {
  private static final BoundedCache<Overlay, Tiling> TILINGS = new BoundedCache<>(256);

  private TiledMap() {}

  /** The result is dense if a dense operand leaves it no structure. */
  public static Shard run(ElementMap map, List<Value> given) {
    List<Value> operands = admitted(map.name(), given);
    Tiling tiling = TiledShard.isAmong(operands) ? tiling(map.formula(), operands, false) : null;
    if (tiling == null
        || (tiling.structure().isPlain()
            && operands.stream().anyMatch(x -> !x.isTiled() && x.ndim() > 0))) {
      return DenseMap.run(map, operands.stream().map(TiledMap::dense).toList());
    }
    Strided[] inputs = aligned(operands, tiling);
    RankWorld world = (RankWorld) operands.getFirst().world();
    TiledShard result = TiledShard.empty(world, tiling, map.formula().dtype());
    Runnable work = () -> Ufunc.evaluateInto(result.flat(), Formulas.bind(map.formula(), inputs));
    if (map.mayFail()) {
      world.fallible(work);
    } else {
      work.run();
    }
    return result;
  }

  private static Value dense(Value x) {
    return x instanceof TiledShard tiled ? Retiling.toDense(tiled) : x;
  }

  /**
   * Refuses sparse operands. A tiled one that is stretched is smaller than the result, and becomes
   * dense.
   */
  static List<Value> admitted(String name, List<Value> operands) {
    long[] shape = operands.stream().map(Value::shape).reduce(Axes::broadcast).orElseThrow();
    List<Value> admitted = new ArrayList<>(operands.size());
    for (Value operand : operands) {
      if (operand.isSparse()) {
        throw Require.notDense(operand, name + " of a tiled tensor");
      }
      admitted.add(Arrays.equals(operand.shape(), shape) ? operand : dense(operand));
    }
    return admitted;
  }

  /**
   * Returns the tiles of the formula's values. With {@code plainOnly}, no image changes a value.
   */
  static Tiling tiling(Expr formula, List<Value> operands, boolean plainOnly) {
    Map<Integer, Tiling> tiled = new TreeMap<>();
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof TiledShard shard) {
        tiled.put(i, shard.tiling());
      }
    }
    Symmetry candidates = tiled.values().iterator().next().structure().symmetry();
    Overlay overlay =
        new Overlay(
            tiled,
            Parity.of(formula, operands, candidates, plainOnly),
            Vanishing.of(formula, operands),
            formula instanceof Expr.Call call && call.op() == Op.CONJ);
    return TILINGS.get(overlay, Overlay::tiling);
  }

  /** Returns each operand's entries in this rank's tiles, end to end, or else its one number. */
  static Strided[] aligned(List<Value> operands, Tiling tiling) {
    Strided[] inputs = new Strided[operands.size()];
    for (int i = 0; i < inputs.length; i++) {
      Value operand = operands.get(i);
      if (operand.ndim() == 0) {
        inputs[i] = ((Shard) operand).scalar();
      } else {
        Value whole =
            operand instanceof DenseShard dense
                ? Stretching.to(dense, tiling.structure().shape())
                : operand;
        inputs[i] = Retiling.to(whole, tiling).flat();
      }
    }
    return inputs;
  }
}
