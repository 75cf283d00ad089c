package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Raw;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Used only through copies, each of which sees a single function and so can inline it. */
final class UserLoops implements UserFunctions.Loops {
  @Override
  public void map(DoubleUnaryOperator function, long out, long x, int n) {
    for (long i = 0; i < n; i++) {
      Raw.setDouble(out + 8 * i, function.applyAsDouble(Raw.getDouble(x + 8 * i)));
    }
  }

  @Override
  public void zip(DoubleBinaryOperator function, long out, long x, long y, int n) {
    for (long i = 0; i < n; i++) {
      Raw.setDouble(
          out + 8 * i, function.applyAsDouble(Raw.getDouble(x + 8 * i), Raw.getDouble(y + 8 * i)));
    }
  }

  @Override
  public void mapLong(LongUnaryOperator function, long out, long x, int n) {
    for (long i = 0; i < n; i++) {
      Raw.setLong(out + 8 * i, function.applyAsLong(Raw.getLong(x + 8 * i)));
    }
  }

  @Override
  public void zipLong(LongBinaryOperator function, long out, long x, long y, int n) {
    for (long i = 0; i < n; i++) {
      Raw.setLong(
          out + 8 * i, function.applyAsLong(Raw.getLong(x + 8 * i), Raw.getLong(y + 8 * i)));
    }
  }
}
