package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** How a reduction combines two ranks' rows. */
interface Combiner {
  String name();

  void requireApplies(Format<?> format, Descriptor data);

  /** Stores {@code left} combined with {@code right} in {@code out}, which may be either. */
  void combine(Strided left, Strided right, Strided out);

  /** Whether the caller's code runs, and so may throw on one rank alone. */
  default boolean isUsers() {
    return true;
  }

  static Combiner of(Monoid monoid) {
    return new OfNumbers(MonoidOps.of(monoid));
  }

  /** The kernels take a monoid, but never look at its identity or swap its operands. */
  static Combiner ofDoubles(DoubleBinaryOperator operator) {
    return new OfNumbers(MonoidOps.overDouble("of doubles", Double.NaN, operator));
  }

  static Combiner ofLongs(LongBinaryOperator operator) {
    return new OfNumbers(MonoidOps.overLong("of longs", 0, operator));
  }

  static <R> Combiner ofRecords(R[] example, BinaryOperator<R> operator) {
    return new OfRecords<>(Formats.of(example), requireNonNull(operator, "operator"));
  }

  /** Combines numbers with the array kernels. */
  record OfNumbers(MonoidOps ops) implements Combiner {
    @Override
    public String name() {
      return ops.name();
    }

    @Override
    public void requireApplies(Format<?> format, Descriptor data) {
      if (!data.element().equals(data.dtype().numpyName())) {
        throw new IllegalArgumentException(
            "the operator " + name() + " cannot combine a " + format);
      }
      ops.requireSupports(data.dtype());
    }

    @Override
    public void combine(Strided left, Strided right, Strided out) {
      Ufunc.combine(ops, left, right, out);
    }

    @Override
    public boolean isUsers() {
      return ops.kind() == MonoidOps.Kind.USER_DOUBLE || ops.kind() == MonoidOps.Kind.USER_LONG;
    }
  }

  /** Combines records one by one. */
  record OfRecords<R>(Format<R[]> format, BinaryOperator<R> operator) implements Combiner {
    @Override
    public String name() {
      return "of records";
    }

    @Override
    public void requireApplies(Format<?> format, Descriptor data) {}

    @Override
    public void combine(Strided left, Strided right, Strided out) {
      R[] results = format.unpack(left);
      R[] others = format.unpack(right);
      Arrays.setAll(results, i -> operator.apply(results[i], others[i]));
      out.copyFrom(format.pack(results));
    }
  }
}
