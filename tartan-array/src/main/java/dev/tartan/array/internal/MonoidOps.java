package dev.tartan.array.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What kernels need to know of a {@link Monoid}. Floating-point elements are combined as doubles,
 * integers and booleans (0 or 1) as longs that the caller narrows again. Complex SUM and PRODUCT
 * are left to the caller, by {@link #kind()}.
 */
public final class MonoidOps implements Monoid {
  /** Which monoid this is. */
  public enum Kind {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    AND,
    OR,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    USER_DOUBLE,
    USER_LONG
  }

  /** The loops compiled for this monoid, and for the semirings that add with it. */
  final Map<List<Object>, Object> loops = new ConcurrentHashMap<>();

  private final Kind kind;
  private final String name;
  private final double userDoubleIdentity;
  private final long userLongIdentity;
  private final @Nullable DoubleBinaryOperator userDouble;
  private final @Nullable LongBinaryOperator userLong;

  private MonoidOps(
      Kind kind,
      String name,
      double userDoubleIdentity,
      long userLongIdentity,
      @Nullable DoubleBinaryOperator userDouble,
      @Nullable LongBinaryOperator userLong) {
    this.kind = kind;
    this.name = requireNonNull(name, "name");
    this.userDoubleIdentity = userDoubleIdentity;
    this.userLongIdentity = userLongIdentity;
    this.userDouble = userDouble;
    this.userLong = userLong;
  }

  /** The implementation behind a monoid. */
  public static MonoidOps of(Monoid monoid) {
    return (MonoidOps) requireNonNull(monoid, "monoid");
  }

  /** Makes one of {@link Monoid}'s constants. */
  public static MonoidOps builtIn(Kind kind) {
    return new MonoidOps(kind, commandLineName(kind), 0, 0, null, null);
  }

  /** See {@link Monoid#ofDouble}. */
  public static MonoidOps overDouble(String name, double identity, DoubleBinaryOperator operator) {
    requireNonNull(operator, "operator");
    return new MonoidOps(Kind.USER_DOUBLE, name, identity, 0, operator, null);
  }

  /** See {@link Monoid#ofLong}. */
  public static MonoidOps overLong(String name, long identity, LongBinaryOperator operator) {
    requireNonNull(operator, "operator");
    return new MonoidOps(Kind.USER_LONG, name, (double) identity, identity, null, operator);
  }

  static String commandLineName(Enum<?> kind) {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Which monoid this is. */
  public Kind kind() {
    return kind;
  }

  @Override
  public String name() {
    return name;
  }

  /** Whether the monoid combines two elements of this type into a third. */
  public boolean supports(DType dtype) {
    return switch (kind) {
      case SUM, PRODUCT -> true;
      case MIN, MAX, AND, OR -> !dtype.isComplex();
      case BIT_AND, BIT_OR, BIT_XOR, USER_LONG -> IntegerLimits.isIntegral(dtype);
      case USER_DOUBLE -> dtype.isFloating();
    };
  }

  /** Throws an IllegalArgumentException that names both, unless {@link #supports}. */
  public void requireSupports(DType dtype) {
    if (!supports(dtype)) {
      throw new IllegalArgumentException(
          "the monoid " + name + " is not defined for " + dtype + " elements");
    }
  }

  /** The identity among floating-point numbers; for complex ones, its real part. */
  public double doubleIdentity() {
    return switch (kind) {
      case SUM, OR, BIT_OR, BIT_XOR -> 0;
      case PRODUCT, AND -> 1;
      case BIT_AND -> -1;
      case MIN -> Double.POSITIVE_INFINITY;
      case MAX -> Double.NEGATIVE_INFINITY;
      case USER_DOUBLE, USER_LONG -> userDoubleIdentity;
    };
  }

  /** The identity in an integer or boolean type. */
  public long longIdentity(DType dtype) {
    requireSupports(dtype);
    return switch (kind) {
      case SUM, OR, BIT_OR, BIT_XOR -> 0;
      case PRODUCT, AND -> 1;
      case BIT_AND -> IntegerLimits.min(dtype) == 0 ? IntegerLimits.max(dtype) : -1;
      case MIN -> IntegerLimits.max(dtype);
      case MAX -> IntegerLimits.min(dtype);
      case USER_DOUBLE, USER_LONG -> userLongIdentity;
    };
  }

  /** The operator on FLOAT32 and FLOAT64 elements; the same object at every call. */
  public DoubleBinaryOperator doubleOperator() {
    requireSupports(DType.FLOAT64);
    return switch (kind) {
      case SUM -> Double::sum;
      case PRODUCT -> (x, y) -> x * y;
      case MIN -> Math::min;
      case MAX -> Math::max;
      case AND -> (x, y) -> x != 0 && y != 0 ? 1 : 0;
      case OR -> (x, y) -> x != 0 || y != 0 ? 1 : 0;
      case BIT_AND, BIT_OR, BIT_XOR, USER_DOUBLE, USER_LONG -> requireNonNull(userDouble);
    };
  }

  /** The operator on an integer or boolean type; the same object at every call. */
  public LongBinaryOperator longOperator(DType dtype) {
    requireSupports(dtype);
    return switch (kind == Kind.SUM && dtype == DType.BOOL ? Kind.BIT_OR : kind) {
      case SUM -> Long::sum;
      case PRODUCT -> (x, y) -> x * y;
      case MIN -> Math::min;
      case MAX -> Math::max;
      case AND -> (x, y) -> x != 0 && y != 0 ? 1 : 0;
      case OR -> (x, y) -> (x | y) != 0 ? 1 : 0;
      case BIT_AND -> (x, y) -> x & y;
      case BIT_OR -> (x, y) -> x | y;
      case BIT_XOR -> (x, y) -> x ^ y;
      case USER_DOUBLE, USER_LONG -> requireNonNull(userLong);
    };
  }

  @Override
  public String toString() {
    return name;
  }
}
