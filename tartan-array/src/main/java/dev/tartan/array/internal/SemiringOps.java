package dev.tartan.array.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.Semiring;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * What kernels need to know of a {@link Semiring}. Elements are handled as in {@link MonoidOps}:
 * floating-point ones as doubles, integers and booleans as longs. Every {@code dtype} argument but
 * that of {@link #computeType} is a type that the semiring computes in.
 */
public final class SemiringOps implements Semiring {
  /** Which semiring this is. */
  public enum Kind {
    PLUS_TIMES,
    MIN_PLUS,
    MAX_PLUS,
    MAX_TIMES,
    MAX_MIN,
    OR_AND,
    USER_DOUBLE,
    USER_LONG
  }

  private final Kind kind;
  private final String name;
  private final MonoidOps add;
  private final MonoidOps multiply;
  private final Map<DType, LongBinaryOperator> saturating = new EnumMap<>(DType.class);

  private SemiringOps(Kind kind, String name, Monoid add, Monoid multiply) {
    this.kind = kind;
    this.name = name;
    this.add = MonoidOps.of(add);
    this.multiply = MonoidOps.of(multiply);
  }

  /** The implementation behind a semiring. */
  public static SemiringOps of(Semiring semiring) {
    return (SemiringOps) requireNonNull(semiring, "semiring");
  }

  /** Makes one of {@link Semiring}'s constants. */
  public static SemiringOps builtIn(Kind kind) {
    String name = MonoidOps.commandLineName(kind);
    return switch (kind) {
      case PLUS_TIMES -> new SemiringOps(kind, name, Monoid.SUM, Monoid.PRODUCT);
      case MIN_PLUS -> new SemiringOps(kind, name, Monoid.MIN, Monoid.SUM);
      case MAX_PLUS -> new SemiringOps(kind, name, Monoid.MAX, Monoid.SUM);
      case MAX_TIMES -> new SemiringOps(kind, name, Monoid.MAX, Monoid.PRODUCT);
      case MAX_MIN -> new SemiringOps(kind, name, Monoid.MAX, Monoid.MIN);
      case OR_AND -> new SemiringOps(kind, name, Monoid.OR, Monoid.AND);
      case USER_DOUBLE, USER_LONG -> throw new IllegalArgumentException(kind + " is not built in");
    };
  }

  /** See {@link Semiring#ofDouble}. */
  public static SemiringOps overDouble(
      String name, double zero, DoubleBinaryOperator add, double one, DoubleBinaryOperator times) {
    return new SemiringOps(
        Kind.USER_DOUBLE,
        name,
        Monoid.ofDouble(name, zero, add),
        Monoid.ofDouble(name, one, times));
  }

  /** See {@link Semiring#ofLong}. */
  public static SemiringOps overLong(
      String name, long zero, LongBinaryOperator add, long one, LongBinaryOperator times) {
    return new SemiringOps(
        Kind.USER_LONG, name, Monoid.ofLong(name, zero, add), Monoid.ofLong(name, one, times));
  }

  /** Which semiring this is. */
  public Kind kind() {
    return kind;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public MonoidOps add() {
    return add;
  }

  /**
   * The type of a contraction's arithmetic and result, given the promoted type of its operands.
   *
   * @throws IllegalArgumentException if the semiring is not defined for that type
   */
  public DType computeType(DType operands) {
    boolean complex = operands.isComplex();
    if ((complex && kind != Kind.PLUS_TIMES && kind != Kind.OR_AND)
        || (kind == Kind.USER_LONG && !IntegerLimits.isIntegral(operands))) {
      throw new IllegalArgumentException(
          "the semiring " + name + " is not defined for " + operands + " elements");
    }
    if (kind == Kind.MAX_PLUS && operands == DType.UINT8) {
      return DType.INT16;
    }
    return switch (kind) {
      case PLUS_TIMES, MAX_TIMES, MAX_MIN -> operands;
      case MIN_PLUS, MAX_PLUS -> operands == DType.BOOL ? DType.INT64 : operands;
      case OR_AND -> DType.BOOL;
      case USER_DOUBLE -> DType.FLOAT64;
      case USER_LONG -> DType.INT64;
    };
  }

  @Override
  public double zero() {
    return kind == Kind.MAX_TIMES ? 0 : add.doubleIdentity();
  }

  /** The identity of multiplication among floating-point numbers. */
  public double one() {
    return multiply.doubleIdentity();
  }

  /**
   * Whether an integer type's limit stands for {@code infinity} when it is widened, as it does if
   * that is the zero or the one. Booleans and the 0 of UINT8 are numbers, although they are limits.
   */
  public boolean limitStandsFor(double infinity, DType dtype) {
    return dtype.isInteger()
        && (zero() == infinity || one() == infinity)
        && (infinity > 0 || dtype != DType.UINT8);
  }

  /** The zero in an integer or boolean type. */
  public long longZero(DType dtype) {
    return kind == Kind.MAX_TIMES ? 0 : add.longIdentity(dtype);
  }

  /** The identity of multiplication in an integer or boolean type. */
  public long longOne(DType dtype) {
    return multiply.longIdentity(dtype);
  }

  /** Addition of FLOAT32 or FLOAT64 elements; the same object at every call. */
  public DoubleBinaryOperator doubleAdd() {
    return add.doubleOperator();
  }

  /** Multiplication of FLOAT32 or FLOAT64 elements; the same object at every call. */
  public DoubleBinaryOperator doubleMultiply() {
    return multiply.doubleOperator();
  }

  /** Addition in an integer or boolean type; the same object at every call. */
  public LongBinaryOperator longAdd(DType dtype) {
    return add.longOperator(dtype);
  }

  /** Multiplication in an integer or boolean type; the same object at every call. */
  public LongBinaryOperator longMultiply(DType dtype) {
    if (kind != Kind.MIN_PLUS && kind != Kind.MAX_PLUS && kind != Kind.MAX_TIMES) {
      return multiply.longOperator(dtype);
    }
    synchronized (saturating) {
      return saturating.computeIfAbsent(dtype, this::saturatingMultiply);
    }
  }

  private LongBinaryOperator saturatingMultiply(DType dtype) {
    long min = IntegerLimits.min(dtype);
    long max = IntegerLimits.max(dtype);
    if (kind == Kind.MAX_TIMES) {
      return (x, y) -> Math.min(max, Math.max(min, IntegerLimits.saturatedProduct(x, y)));
    }
    long zero = longZero(dtype);
    return (x, y) ->
        x == zero || y == zero
            ? zero
            : Math.min(max, Math.max(min, IntegerLimits.saturatedSum(x, y)));
  }

  /** Returns whether the order of a sum's terms can show in its bits. */
  public boolean roundsSums(DType dtype) {
    return dtype.realType().isFloating()
        && (kind() == Kind.PLUS_TIMES || kind() == Kind.USER_DOUBLE);
  }

  @Override
  public String toString() {
    return name;
  }
}
