package dev.tartan.internal.trace;

import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.rules.DenseMap;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a node can be in a loop, and what computing it again would cost. */
final class Fusibility {
  /** The weight of a function such as exp, where an addition or a load has 1. */
  private static final int HEAVY = 16;

  private static final Set<Op> SLOW =
      Set.of(Op.DIVIDE, Op.SQRT, Op.RECIPROCAL, Op.FLOOR, Op.CEIL, Op.ROUND, Op.TRUNC);
  private static final Set<Op> QUICK =
      Set.of(
          Op.ADD,
          Op.SUBTRACT,
          Op.MULTIPLY,
          Op.ADD_SCALED,
          Op.SQUARE,
          Op.NEGATIVE,
          Op.POSITIVE,
          Op.ABS,
          Op.SIGN,
          Op.MAXIMUM,
          Op.MINIMUM,
          Op.CLIP,
          Op.WHERE,
          Op.EQUAL,
          Op.NOT_EQUAL,
          Op.LESS,
          Op.LESS_EQUAL,
          Op.GREATER,
          Op.GREATER_EQUAL,
          Op.LOGICAL_AND,
          Op.LOGICAL_OR,
          Op.LOGICAL_NOT,
          Op.BITWISE_AND,
          Op.BITWISE_OR,
          Op.BITWISE_XOR,
          Op.REAL,
          Op.IMAG,
          Op.CONJ,
          Op.ISNAN,
          Op.ISFINITE);

  private Fusibility() {}

  /** Returns whether all of a node's values are dense and have elements. */
  static boolean isDense(Node node) {
    return Stream.concat(node.operands.stream(), node.results.stream())
        .allMatch(value -> !value.isSparse() && value.elements() > 0);
  }

  /**
   * Returns whether the node only changes which element is read, so that a loop can look through
   * it.
   */
  static boolean isView(Node node) {
    return isDense(node)
        && switch (node.primitive) {
          case View.Section _,
              View.Broadcast _,
              View.Transpose _,
              View.Roll _,
              View.InsertAxis _,
              View.DropAxes _ ->
              true;
          case View.Reshape _ ->
              Arrays.equals(longAxes(node.result()), longAxes(node.operands.getFirst()));
          case Move move -> move.target().equals(node.operands.getFirst().distribution());
          default -> false;
        };
  }

  private static long[] longAxes(Value value) {
    return Arrays.stream(value.shape()).filter(extent -> extent != 1).toArray();
  }

  static boolean isConstant(Node node) {
    return node.primitive instanceof Create create
        && create.source() instanceof Create.Constant
        && isDense(node);
  }

  /** Returns whether a loop can compute the node. */
  static boolean isComputable(Node node) {
    return isDense(node)
        && switch (node.primitive) {
          case ElementMap _, Update _ -> true;
          case Fold fold -> isPlain(fold);
          default -> false;
        };
  }

  private static boolean isPlain(Fold fold) {
    boolean exact = IntegerLimits.isIntegral(fold.dtype());
    return !fold.axes().isEmpty()
        && switch (fold.kind()) {
          case COUNT, MIN, MAX, NANMIN, NANMAX, ANY, ALL -> true;
          case SUM -> exact || !ReproducibleSum.isEnabled();
          case PRODUCT -> exact;
          case MEAN, MEAN_SQUARE, ROOT_MEAN_SQUARE, FIRST, FIRST_NUMBER -> false;
        };
  }

  /** Returns where the loop that computes a node runs, given where its operands lie. */
  static Distribution space(Primitive computable, List<? extends Value> operands) {
    return switch (computable) {
      case Update update -> Slicing.distribution(operands.getFirst().distribution(), update.box());
      case Fold _ -> Alignment.of(operands).result();
      default -> DenseMap.distribution(operands);
    };
  }

  /** Returns whether ranks share a fold's axes, so that each has only a part of its result. */
  static boolean isCut(Fold fold, Distribution space) {
    return fold.axes().stream().anyMatch(axis -> space.placement(axis).parts() > 1);
  }

  static int weight(Expr formula) {
    int own = 0;
    if (formula instanceof Expr.Call call) {
      own =
          (QUICK.contains(call.op()) ? 1 : SLOW.contains(call.op()) ? HEAVY / 4 : HEAVY)
              * (call.dtype().isComplex() ? 4 : 1);
    }
    return own + formula.arguments().stream().mapToInt(Fusibility::weight).sum();
  }
}
