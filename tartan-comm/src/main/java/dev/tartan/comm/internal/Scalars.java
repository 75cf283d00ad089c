package dev.tartan.comm.internal;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;

/** Collectives on one long or double, given as its bits. They allocate no native memory. */
final class Scalars {
  private static final String LONG = DType.INT64.numpyName();
  private static final String DOUBLE = DType.FLOAT64.numpyName();

  private Scalars() {}

  static long[] allGather(Member member, DType dtype, long bits) {
    Call call = member.call("allGather of a number").fact("type", nameOf(dtype)).offer(bits);
    call.agree();
    member.count(Long.BYTES * (member.size() - 1L), Long.BYTES * (member.size() - 1L));
    return call.offers();
  }

  static long allReduce(Member member, DType dtype, long bits, Monoid monoid) {
    if (!(monoid instanceof MonoidOps ops) || !ops.supports(dtype) || isUsers(ops)) {
      return fold(member, "allReduce of a number", dtype, bits, monoid, member.size());
    }
    Call call = member.call("allReduce of a number").fact("type", nameOf(dtype));
    long result = call.fact("operator", ops.name()).combine(bits, operatorOf(ops, dtype));
    member.count(Long.BYTES, Long.BYTES);
    return result;
  }

  /** A user's function may throw, which it must not do halfway through a vote. */
  private static boolean isUsers(MonoidOps ops) {
    return ops.kind() == MonoidOps.Kind.USER_DOUBLE || ops.kind() == MonoidOps.Kind.USER_LONG;
  }

  private static String nameOf(DType dtype) {
    return dtype == DType.INT64 ? LONG : DOUBLE;
  }

  /** Combines the numbers of the first {@code ranks} ranks. */
  static long fold(
      Member member, String operation, DType dtype, long bits, Monoid monoid, int ranks) {
    Call call = member.call(operation).fact("type", nameOf(dtype)).offer(bits);
    Supplier<MonoidOps> checked =
        () -> {
          MonoidOps ops = MonoidOps.of(monoid);
          ops.requireSupports(dtype);
          call.fact("operator", isUsers(ops) ? "own " + ops.name() : ops.name());
          return ops;
        };
    MonoidOps ops = call.agree(checked);
    member.count(Long.BYTES, Long.BYTES);
    long[] all = call.offers();
    if (ranks == 0) {
      return dtype == DType.INT64
          ? ops.longIdentity(dtype)
          : Double.doubleToRawLongBits(ops.doubleIdentity());
    }
    LongBinaryOperator operator = operatorOf(ops, dtype);
    long result = all[0];
    for (int rank = 1; rank < ranks; rank++) {
      result = operator.applyAsLong(result, all[rank]);
    }
    return result;
  }

  private static LongBinaryOperator operatorOf(MonoidOps ops, DType dtype) {
    if (dtype == DType.INT64) {
      return ops.longOperator(dtype);
    }
    DoubleBinaryOperator operator = ops.doubleOperator();
    return (x, y) ->
        Double.doubleToRawLongBits(
            operator.applyAsDouble(Double.longBitsToDouble(x), Double.longBitsToDouble(y)));
  }
}
