package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to given positions, one after another, so that repeated positions are well defined.
 */
public final class Put {
  /** From this many elements on, a row repays the set-up of a vector loop. */
  private static final long WIDE_ROW = 128;

  private Put() {}

  /**
   * Copies or combines row i of {@code rows} into the row of the contiguous {@code target} at
   * position i, which counts from 0. Both have one type.
   */
  public static void rows(
      Strided target, Strided positions, Strided rows, @Nullable Monoid combine) {
    if (rows.size() == 0) {
      return;
    }
    Strided list = positions.as(DType.INT64).contiguous();
    long width = rows.size() / list.size();
    DType dtype = target.dtype();
    if (combine != null
        && (width >= WIDE_ROW || (dtype.isComplex() && !Monoid.SUM.equals(combine)))) {
      for (long i = 0; i < list.size(); i++) {
        Ufunc.combine(combine, target.select(0, list.getLong(i)), rows.select(0, i));
      }
      return;
    }
    // One row that is broadcast, as when counting, need not be written out.
    boolean repeated = rows.stride(0) == 0;
    Strided source = (repeated ? rows.select(0, 0) : rows).contiguous();
    long bytes = width * dtype.byteSize();
    Loop loop =
        new Loop(
            source.address(),
            repeated ? 0 : bytes,
            list.address(),
            list.size(),
            target.address(),
            target.extent(0),
            bytes);
    try {
      if (combine == null) {
        loop.copy();
      } else {
        loop.combine(MonoidOps.of(combine), dtype.realType());
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(list);
      Reference.reachabilityFence(target);
    }
  }

  private record Loop(
      long in, long inStep, long list, long count, long out, long extent, long rowBytes) {
    private long row(long i) {
      return out + Objects.checkIndex(Raw.getLong(list + i * Long.BYTES), extent) * rowBytes;
    }

    void copy() {
      for (long i = 0; i < count; i++) {
        Take.move(in + i * inStep, row(i), rowBytes);
      }
    }

    void combine(MonoidOps monoid, DType dtype) {
      boolean sum = monoid.kind() == MonoidOps.Kind.SUM;
      if (sum && rowBytes == Long.BYTES && dtype == DType.FLOAT64) {
        addDoubles();
      } else if (sum && rowBytes == Long.BYTES && dtype == DType.INT64) {
        addLongs();
      } else if (dtype.isFloating()) {
        combineDoubles(monoid.doubleOperator(), dtype);
      } else {
        combineLongs(monoid.longOperator(dtype), dtype);
      }
    }

    private void addDoubles() {
      for (long i = 0; i < count; i++) {
        long at = row(i);
        Raw.setDouble(at, Raw.getDouble(at) + Raw.getDouble(in + i * inStep));
      }
    }

    private void addLongs() {
      for (long i = 0; i < count; i++) {
        long at = row(i);
        Raw.setLong(at, Raw.getLong(at) + Raw.getLong(in + i * inStep));
      }
    }

    private void combineDoubles(DoubleBinaryOperator operator, DType dtype) {
      for (long i = 0; i < count; i++) {
        long row = row(i);
        for (long at = 0; at < rowBytes; at += dtype.byteSize()) {
          double old = Elements.getDouble(dtype, row + at);
          double value = Elements.getDouble(dtype, in + i * inStep + at);
          Elements.setDouble(dtype, row + at, operator.applyAsDouble(old, value));
        }
      }
    }

    private void combineLongs(LongBinaryOperator operator, DType dtype) {
      for (long i = 0; i < count; i++) {
        long row = row(i);
        for (long at = 0; at < rowBytes; at += dtype.byteSize()) {
          long old = Elements.getLong(dtype, row + at);
          long value = Elements.getLong(dtype, in + i * inStep + at);
          Elements.setLong(dtype, row + at, operator.applyAsLong(old, value));
        }
      }
    }
  }
}
