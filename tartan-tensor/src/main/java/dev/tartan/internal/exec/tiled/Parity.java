package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Symmetry;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out how a formula's value changes when a mirror moves its operands' entries. An answer is a
 * set of changes that all hold, as bits: a real number, for one, is the same as its conjugate.
 */
final class Parity {
  private static final int SAME = 1;
  private static final int NEGATED = 2;
  private static final int CONJUGATED = 4;
  private static final int BOTH = 8;

  private final List<Value> operands;
  private final Mirror mirror;

  private Parity(List<Value> operands, Mirror mirror) {
    this.operands = operands;
    this.mirror = mirror;
  }

  /** Returns those of some mirrors, with new signs, that leave the formula's values unchanged. */
  static Symmetry of(Expr formula, List<Value> operands, Symmetry candidates, boolean plainOnly) {
    if (candidates.isTrivial()) {
      return candidates;
    }
    List<Mirror> holding = new ArrayList<>();
    for (Mirror mirror : candidates.mirrors()) {
      int changes = new Parity(operands, mirror).of(formula) & (plainOnly ? SAME : -1);
      if (changes != 0) {
        int change = Integer.lowestOneBit(changes);
        holding.add(mirror.with(change == NEGATED || change == BOTH, change >= CONJUGATED));
      }
    }
    return Symmetry.inferred(candidates.ndim(), holding);
  }

  private int of(Expr formula) {
    int changes =
        switch (formula) {
          case Expr.Input input -> of(operands.get(input.position()));
          case Expr.Constant constant -> of(constant.value());
          case Expr.Cast cast ->
              cast.dtype() == DType.BOOL ? even(of(cast.argument())) : of(cast.argument());
          case Expr.Call call -> of(call);
          case Expr.User user -> unchanged(user);
        };
    DType dtype = formula.dtype();
    if (dtype.isComplex()) {
      return changes;
    }
    // The negative of an unsigned number wraps, and would not survive a later cast.
    boolean signed = dtype != DType.BOOL && dtype != DType.UINT8;
    return (changes | conjugate(changes)) & (signed ? -1 : SAME | CONJUGATED);
  }

  private static int of(Scalar number) {
    return number.imaginary() == 0 ? SAME | CONJUGATED : SAME;
  }

  private int of(Value operand) {
    if (operand instanceof TiledShard tiled) {
      Mirror own = tiled.structure().symmetry().withOrderOf(mirror);
      return own == null ? 0 : 1 << ((own.negates() ? 1 : 0) + (own.conjugates() ? 2 : 0));
    }
    int added = mirror.order().length - operand.ndim();
    for (int axis = 0; axis < operand.ndim(); axis++) {
      if (operand.extent(axis) > 1 && mirror.source(added + axis) != added + axis) {
        return 0;
      }
    }
    return SAME;
  }

  private int of(Expr.Call call) {
    Expr first = call.arguments().getFirst();
    Expr last = call.arguments().getLast();
    // Complex functions have branch cuts, on which the sign of a zero decides.
    boolean real = !first.dtype().isComplex();
    return switch (call.op()) {
      case ADD, SUBTRACT -> of(first) & of(last);
      case ADD_SCALED -> of(first) & product(of(call.arguments().get(1)), of(last));
      case MULTIPLY, CONJ_MULTIPLY -> product(of(first), of(last));
      // An antisymmetric divisor has zeros, whose quotients are not their own negatives.
      case DIVIDE -> product(of(first), of(last) & (SAME | CONJUGATED));
      case POSITIVE, NEGATIVE, CONJ, REAL, CUBE -> of(first);
      case IMAG -> imaginary(of(first));
      case ABS, ABS_SQUARED, SQUARE, FOURTH_POWER, ISNAN, ISINF, ISFINITE -> even(of(first));
      case SIGN, TRUNC, ROUND, SIN, TAN, ATAN, SINH, TANH, ASINH, ERF ->
          real ? of(first) : unchanged(call);
      case COS, COSH -> real ? even(of(first)) : unchanged(call);
      case WHERE -> (of(first) & SAME) == 0 ? 0 : of(call.arguments().get(1)) & of(last);
      default -> unchanged(call);
    };
  }

  private int unchanged(Expr formula) {
    return formula.arguments().stream().mapToInt(this::of).reduce(SAME, (a, b) -> a & b);
  }

  private static int negate(int changes) {
    return ((changes & (SAME | CONJUGATED)) << 1) | ((changes & (NEGATED | BOTH)) >> 1);
  }

  private static int conjugate(int changes) {
    return ((changes & (SAME | NEGATED)) << 2) | (changes >> 2);
  }

  private static int even(int changes) {
    return (changes | negate(changes)) & (SAME | CONJUGATED);
  }

  private static int imaginary(int changes) {
    return (changes & (SAME | NEGATED)) | negate(changes & (CONJUGATED | BOTH));
  }

  private static int product(int x, int y) {
    int alike = x & y;
    int opposite = x & negate(y);
    return even(alike) | negate(even(opposite));
  }
}
