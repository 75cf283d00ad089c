package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule for elementwise formulas of dense operands. */
public final class DenseMap {
  /** So few elements take less time than an operation's own bookkeeping would add. */
  private static final long FEW_ELEMENTS = 1 << 14;

  private DenseMap() {}

  /**
   * Computes a small result of aligned operands, which needs only their pins; else returns null.
   */
  public static @Nullable DenseShard quickly(ElementMap map, List<Value> operands) {
    if (!(operands.getFirst() instanceof DenseShard first)
        || Distributions.largestShard(first.distribution()) > FEW_ELEMENTS
        || map.formula() instanceof Expr.Leaf
        || !lieAlike(operands)
        || map.mayFail()) {
      return null;
    }
    Strided[] arrays = new Strided[operands.size()];
    int held = 0;
    try {
      for (; held < arrays.length; held++) {
        if (!(operands.get(held) instanceof DenseShard operand)) {
          return null;
        }
        arrays[held] = operand.array();
        arrays[held].buffer().hold();
      }
      return first.withArray(Formulas.evaluate(map.formula(), arrays));
    } finally {
      for (int i = 0; i < held; i++) {
        arrays[i].buffer().letGo();
      }
    }
  }

  public static DenseShard run(ElementMap map, List<Value> operands) {
    RankWorld world = (RankWorld) operands.getFirst().world();
    DenseShard result = DenseShard.empty(world, distribution(operands), map.formula().dtype());
    Alignment.Kernel kernel =
        (in, window) ->
            Ufunc.evaluateInto(window, Formulas.bind(map.formula(), in.toArray(Strided[]::new)));
    Runnable work =
        lieAlike(operands)
            ? () ->
                kernel.run(
                    operands.stream().map(each -> DenseShard.of(each).array()).toList(),
                    result.array())
            : () -> Alignment.of(operands).apply(result.array(), kernel);
    if (map.mayFail()) {
      world.fallible(work);
    } else {
      work.run();
    }
    return result;
  }

  /** Returns where the result lies. */
  public static Distribution distribution(List<? extends Value> operands) {
    return lieAlike(operands)
        ? operands.getFirst().distribution()
        : Alignment.of(operands).result();
  }

  /** Returns whether the shards already line up with the first one, which most calls' do. */
  private static boolean lieAlike(List<? extends Value> operands) {
    Distribution first = operands.getFirst().distribution();
    for (int i = 1; i < operands.size(); i++) {
      Distribution other = operands.get(i).distribution();
      if (other.ndim() > 0 && !other.equals(first)) {
        return false;
      }
    }
    return true;
  }
}
