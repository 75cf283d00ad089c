package dev.tartan.comm.internal;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.comm.internal.transport.NativeReduction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;

/** Collectives on one long or double, given as its bits. They allocate no native memory. */
final class Scalars {
  private Scalars() {}

  static long[] allGather(Member member, DType dtype, long bits) {
    Call call = member.call("allGather of a number").fact("type", dtype.numpyName()).offer(bits);
    call.agree();
    member.count(Long.BYTES * (member.size() - 1L), Long.BYTES * (member.size() - 1L));
    return call.offers();
  }

  static long allReduce(Member member, DType dtype, long bits, Monoid monoid) {
    if (!member.state().isChecked() && monoid instanceof MonoidOps ops && ops.supports(dtype)) {
      NativeReduction direct = member.transport().nativeReduction(monoid, dtype, 1);
      if (direct != null) {
        member.begin();
        member.count(Long.BYTES, Long.BYTES);
        return direct.toAll(bits);
      }
    }
    return fold(member, "allReduce of a number", dtype, bits, monoid, member.size());
  }

  /** Combines the numbers of the first {@code ranks} ranks. */
  static long fold(
      Member member, String operation, DType dtype, long bits, Monoid monoid, int ranks) {
    Call call = member.call(operation).fact("type", dtype.numpyName()).offer(bits);
    Supplier<MonoidOps> checked =
        () -> {
          MonoidOps ops = MonoidOps.of(monoid);
          ops.requireSupports(dtype);
          call.fact("operator", ops.name());
          return ops;
        };
    // The other ranks may be in MPI's own reduction, so an unchecked refusal must come first.
    if (!member.state().isChecked()) {
      call.check(checked);
    }
    MonoidOps ops = call.agree(checked);
    member.count(Long.BYTES, Long.BYTES);
    long[] all = call.offers();
    if (ranks == 0) {
      return dtype == DType.INT64
          ? ops.longIdentity(dtype)
          : Double.doubleToRawLongBits(ops.doubleIdentity());
    }
    LongBinaryOperator operator = dtype == DType.INT64 ? ops.longOperator(dtype) : onBits(ops);
    long result = all[0];
    for (int rank = 1; rank < ranks; rank++) {
      result = operator.applyAsLong(result, all[rank]);
    }
    return result;
  }

  private static LongBinaryOperator onBits(MonoidOps ops) {
    DoubleBinaryOperator operator = ops.doubleOperator();
    return (x, y) ->
        Double.doubleToRawLongBits(
            operator.applyAsDouble(Double.longBitsToDouble(x), Double.longBitsToDouble(y)));
  }
}
