package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes rows at given indices. It uses one thread, so repeated indices apply in order. */
public final class Put {
  private interface Combiner {
    void combine(long target, long value);
  }

  private Put() {}

  /**
   * Puts row i of {@code values} at row {@code indices[i]} of the contiguous {@code target}.
   *
   * @param values of the target's type, and broadcast to one row for each index
   * @param monoid combines the old element with the new, or null to replace it
   */
  public static void rows(Strided target, Strided indices, Strided values, @Nullable Monoid monoid) {
    long[] shape = target.shape();
    shape[0] = indices.size();
    Strided rows = values.broadcastTo(shape);
    if (rows.size() == 0) {
      return;
    }
    long rowBytes = rows.byteSize() / shape[0];
    long step = rows.stride(0) == 0 ? 0 : rowBytes;
    Strided source = (step == 0 ? rows.select(0, 0) : rows).contiguous();
    Strided positions = indices.as(DType.INT64).contiguous();
    Loop loop = new Loop(target.address(), shape[0], target.extent(0), rowBytes, step);
    try {
      if (monoid == null) {
        loop.replace(positions.address(), source.address());
      } else if (monoid.equals(Monoid.SUM) && target.dtype() == DType.INT64) {
        loop.addLongs(positions.address(), source.address());
      } else if (monoid.equals(Monoid.SUM) && target.dtype() == DType.FLOAT64) {
        loop.addDoubles(positions.address(), source.address());
      } else {
        Combiner combiner = combiner(MonoidOps.of(monoid), target.dtype());
        loop.combine(positions.address(), source.address(), combiner, target.dtype().byteSize());
      }
    } finally {
      Reference.reachabilityFence(target);
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(positions);
    }
  }

  private static Combiner combiner(MonoidOps monoid, DType dtype) {
    monoid.requireSupports(dtype);
    if (dtype.isComplex()) {
      boolean sum = monoid.kind() == MonoidOps.Kind.SUM;
      return (target, value) -> combineComplex(dtype.realType(), sum, target, value);
    }
    if (dtype.isFloating()) {
      DoubleBinaryOperator operator = monoid.doubleOperator();
      return (target, value) -> {
        double old = Elements.getDouble(dtype, target);
        Elements.setDouble(
            dtype, target, operator.applyAsDouble(old, Elements.getDouble(dtype, value)));
      };
    }
    LongBinaryOperator operator = monoid.longOperator(dtype);
    return (target, value) -> {
      long old = Elements.getLong(dtype, target);
      Elements.setLong(dtype, target, operator.applyAsLong(old, Elements.getLong(dtype, value)));
    };
  }

  private static void combineComplex(DType part, boolean sum, long target, long value) {
    double a = Elements.getDouble(part, target);
    double b = Elements.getDouble(part, target + part.byteSize());
    double c = Elements.getDouble(part, value);
    double d = Elements.getDouble(part, value + part.byteSize());
    Elements.setDouble(part, target, sum ? a + c : a * c - b * d);
    Elements.setDouble(part, target + part.byteSize(), sum ? b + d : a * d + b * c);
  }

  private record Loop(long out, long count, long extent, long rowBytes, long step) {
    void replace(long indices, long in) {
      for (long i = 0; i < count; i++) {
        Take.move(in + i * step, row(indices, i), rowBytes);
      }
    }

    void addLongs(long indices, long in) {
      for (long i = 0; i < count; i++) {
        long row = row(indices, i);
        long at = 0;
        do {
          Raw.setLong(row + at, Raw.getLong(row + at) + Raw.getLong(in + i * step + at));
        } while ((at += Long.BYTES) != rowBytes);
      }
    }

    void addDoubles(long indices, long in) {
      for (long i = 0; i < count; i++) {
        long row = row(indices, i);
        long at = 0;
        do {
          Raw.setDouble(row + at, Raw.getDouble(row + at) + Raw.getDouble(in + i * step + at));
        } while ((at += Double.BYTES) != rowBytes);
      }
    }

    void combine(long indices, long in, Combiner combiner, int size) {
      for (long i = 0; i < count; i++) {
        long row = row(indices, i);
        for (long at = 0; at < rowBytes; at += size) {
          combiner.combine(row + at, in + i * step + at);
        }
      }
    }

    private long row(long indices, long i) {
      return out + Objects.checkIndex(Raw.getLong(indices + i * Long.BYTES), extent) * rowBytes;
    }
  }
}
