package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out whether a formula is zero in a tile that some of its operands lack. */
final class Vanishing {
  private final List<Value> operands;
  private final Map<Integer, Boolean> safeDivisors = new HashMap<>();
  private int lacking;

  private Vanishing(List<Value> operands) {
    this.operands = operands;
  }

  /**
   * Returns the sets of operands, as bits, without whose tiles the formula is zero. Collective if
   * it divides, since a zero stays one only if the divisor holds neither zero nor NaN.
   */
  static Set<Integer> of(Expr formula, List<Value> operands) {
    int gapped = 0;
    for (int i = 0; i < operands.size(); i++) {
      gapped |=
          operands.get(i) instanceof TiledShard tiled && !tiled.structure().isFull() ? 1 << i : 0;
    }
    Vanishing vanishing = new Vanishing(operands);
    Set<Integer> sets = new HashSet<>();
    for (int set = gapped; set > 0; set = (set - 1) & gapped) {
      vanishing.lacking = set;
      if (isZero(vanishing.value(formula))) {
        sets.add(set);
      }
    }
    return sets;
  }

  /** Returns the value throughout the tile, or null if it varies. */
  private @Nullable Scalar value(Expr formula) {
    if (formula instanceof Expr.Constant constant) {
      return constant.value();
    }
    if (formula instanceof Expr.Input input) {
      Value operand = operands.get(input.position());
      if (lacks(input)) {
        return operand.fill();
      }
      return operand.ndim() == 0 ? Scalar.of(((Shard) operand).scalar()) : null;
    }
    List<@Nullable Scalar> values = new ArrayList<>();
    List<Expr> known = new ArrayList<>();
    for (Expr argument : formula.arguments()) {
      Scalar value = value(argument);
      values.add(value);
      if (value != null) {
        known.add(new Expr.Constant(value));
      }
    }
    if (known.size() == values.size()) {
      return Scalar.of(Formulas.evaluate(formula.with(known)));
    }
    return formula instanceof Expr.Call call && annihilates(call, values)
        ? Scalar.zero(call.dtype())
        : null;
  }

  private boolean annihilates(Expr.Call call, List<@Nullable Scalar> values) {
    return switch (call.op()) {
      case MULTIPLY, CONJ_MULTIPLY, LOGICAL_AND, BITWISE_AND ->
          IntStream.range(0, 2)
              .anyMatch(i -> isZero(values.get(i)) && readsLacking(call.arguments().get(i)));
      case DIVIDE ->
          isZero(values.getFirst())
              && readsLacking(call.arguments().getFirst())
              && call.arguments().getLast() instanceof Expr.Input divisor
              && safeDivisors.computeIfAbsent(divisor.position(), this::isSafeDivisor);
      case WHERE -> isZero(values.get(2)) && (isZero(values.get(0)) || isZero(values.get(1)));
      default -> false;
    };
  }

  /** Only an unstored zero annihilates NaN; a constant 0 does not. */
  private boolean readsLacking(Expr formula) {
    return formula instanceof Expr.Input input
        ? lacks(input)
        : formula.arguments().stream().anyMatch(this::readsLacking);
  }

  private boolean lacks(Expr.Input input) {
    return ((lacking >> input.position()) & 1) != 0;
  }

  private boolean isSafeDivisor(int position) {
    Shard divisor = (Shard) operands.get(position);
    Strided entries = divisor.arrays().getFirst();
    Expr input = new Expr.Input(0, entries.dtype());
    Expr safe = Expr.call(Op.LOGICAL_AND, input.as(DType.BOOL), Expr.call(Op.EQUAL, input, input));
    divisor.world().expect(divisor.weight());
    Strided all =
        new Reducer(AxisLists.range(0, entries.ndim()), Peers.none(entries.shape()))
            .fold(Op.LOGICAL_AND, Formulas.bind(safe, entries), DType.BOOL);
    return divisor.world().meet().allReduce(all.reshape().getLong() != 0, Monoid.AND);
  }

  private static boolean isZero(@Nullable Scalar value) {
    return value != null && value.sameNumber(Scalar.zero(value.dtype()));
  }
}
