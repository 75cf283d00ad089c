package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.List;

/**
 * Moves elements between an array and a block of the type that a kernel computes in. Unlike a cast,
 * it keeps a semiring's meaning: an integer infinity stays infinite, and saturates on the way back.
 */
final class Conversion {
  private final SemiringOps ring;
  private final DType result;
  private final Operand array;
  private final Operand block;
  private final Axis row;
  private final List<Axis> rows;

  /** In {@code moves}, {@code a} is the array's stride and {@code c} the block's. */
  Conversion(Job job, Operand array, Operand block, List<Axis> moves) {
    this.ring = job.ring();
    this.result = job.dtype();
    this.array = array;
    this.block = block;
    List<Axis> nest = Nests.sorted(Nests.merged(moves), Role.C);
    row = nest.isEmpty() ? new Axis(1, 0, 0, 0) : nest.removeFirst();
    rows = nest;
  }

  /** Fills the block from the array. */
  void widen() {
    DType from = array.dtype();
    Odometer at = new Odometer(rows, 0);
    do {
      long source = array.address() + at.a();
      long target = block.address() + at.c();
      if (result == DType.BOOL) {
        widenTruths(from, source, target);
      } else if (IntegerLimits.isIntegral(from)) {
        widenIntegers(from, source, target);
      } else {
        widenNumbers(from.realType(), source, block.dtype(), target);
        if (from.isComplex()) {
          DType to = block.dtype().realType();
          widenNumbers(from.realType(), source + from.byteSize() / 2, to, target + to.byteSize());
        }
      }
    } while (at.advance());
  }

  private void widenTruths(DType from, long source, long target) {
    for (long i = 0; i < row.extent(); i++, source += row.a(), target += row.c()) {
      boolean truth = Elements.getDouble(from, source) != 0;
      if (from.isComplex()) {
        truth |= Elements.getDouble(from, source + from.byteSize() / 2) != 0;
      }
      Raw.setFloat(target, truth ? 1 : 0);
    }
  }

  private void widenIntegers(DType from, long source, long target) {
    DType to = block.dtype();
    boolean keepsLeast = ring.limitStandsFor(Double.NEGATIVE_INFINITY, from);
    boolean keepsMost = ring.limitStandsFor(Double.POSITIVE_INFINITY, from);
    long least = IntegerLimits.min(from);
    long most = IntegerLimits.max(from);
    for (long i = 0; i < row.extent(); i++, source += row.a(), target += row.c()) {
      long value = Elements.getLong(from, source);
      if (!((keepsLeast && value == least) || (keepsMost && value == most))) {
        Elements.setLong(to, target, value);
      } else if (to.isInteger()) {
        Elements.setLong(to, target, value < 0 ? IntegerLimits.min(to) : IntegerLimits.max(to));
      } else {
        Elements.setDouble(to, target, Math.copySign(Double.POSITIVE_INFINITY, (double) value));
      }
    }
  }

  private void widenNumbers(DType from, long source, DType to, long target) {
    for (long i = 0; i < row.extent(); i++, source += row.a(), target += row.c()) {
      Elements.setDouble(to, target, Elements.getDouble(from, source));
    }
  }

  /** Writes the block back to an array of booleans or narrow integers. */
  void narrow() {
    boolean wraps = ring.kind() == SemiringOps.Kind.PLUS_TIMES;
    long min = wraps ? Long.MIN_VALUE : IntegerLimits.min(result);
    long max = wraps ? Long.MAX_VALUE : IntegerLimits.max(result);
    Odometer at = new Odometer(rows, 0);
    do {
      long source = block.address() + at.c();
      long target = array.address() + at.a();
      for (long i = 0; i < row.extent(); i++, source += row.c(), target += row.a()) {
        if (result == DType.BOOL) {
          Raw.setByte(target, (byte) (Raw.getFloat(source) != 0 ? 1 : 0));
        } else {
          Elements.setLong(result, target, Math.clamp((long) Raw.getInt(source), min, max));
        }
      }
    } while (at.advance());
  }
}
