package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Every elementwise operation, with NumPy's results. A type without a formula is computed in the
 * first type that has one and holds its values; if there is none, it is refused.
 */
final class OperationTable {
  private static final Set<Type> BOOL = EnumSet.of(Type.BOOL);
  private static final Set<Type> UINT8 = EnumSet.of(Type.UINT8);
  private static final Set<Type> INTEGER = EnumSet.range(Type.INT8, Type.INT64);
  private static final Set<Type> EXACT = EnumSet.range(Type.BOOL, Type.INT64);
  private static final Set<Type> FLOAT = EnumSet.of(Type.FLOAT32, Type.FLOAT64);
  private static final Set<Type> NUMBER = EnumSet.range(Type.INT8, Type.FLOAT64);
  private static final Set<Type> REAL = EnumSet.range(Type.BOOL, Type.FLOAT64);
  private static final Set<Type> COMPLEX = EnumSet.of(Type.COMPLEX64, Type.COMPLEX128);
  private static final Set<Type> ALL = EnumSet.allOf(Type.class);

  private final List<Operation> rows = new ArrayList<>();

  private OperationTable() {}

  static List<Operation> operations() {
    OperationTable table = new OperationTable();
    table.arithmetic();
    table.division();
    table.signsAndParts();
    table.rounding();
    table.exponentials();
    table.trigonometry();
    table.comparisons();
    table.selection();
    table.logic();
    table.reductionTerms();
    return List.copyOf(table.rows);
  }

  private void arithmetic() {
    binary("add").on(BOOL, "x | y", "x.or(y)").on(NUMBER, "x + y", "x.add(y)").partwise().folding();
    binary("subtract").refusing(Type.BOOL).on(NUMBER, "x - y", "x.sub(y)").partwise();
    binary("multiply")
        .on(REAL, "x * y", "x.mul(y)")
        .on(COMPLEX, "ComplexMath.multiply(x, y)")
        .folding();
    row("addScaled", 3, Result.SAME)
        .on(BOOL, "x | (y & z)", "x.or(y.and(z))")
        .on(NUMBER, "x + y * z", "x.add(y.mul(z))")
        .on(COMPLEX, "x.add(ComplexMath.multiply(y, z))");
    unary("square").on(NUMBER, "x * x", "x.mul(x)").on(COMPLEX, "ComplexMath.multiply(x, x)");
    unary("sqrt").on(FLOAT, "Math.sqrt(x)", "x.sqrt()").on(COMPLEX, "x.sqrt()");
    binary("hypot").on(FLOAT, "Math.hypot(x, y)");
    binary("pow")
        .on(INTEGER, "RealMath.integerPow(x, y)")
        .on(FLOAT, "RealMath.pow(x, y)")
        .on(COMPLEX, "ComplexMath.pow(x, y)");
  }

  private void division() {
    binary("divide")
        .computing(EXACT, Type.FLOAT64)
        .on(FLOAT, "x / y", "x.div(y)")
        .on(COMPLEX, "ComplexMath.divide(x, y)");
    unary("reciprocal")
        .on(INTEGER, "x == 0 ? 0 : 1 / x")
        .on(FLOAT, "1 / x", "x.broadcast(1).div(x)")
        .on(COMPLEX, "ComplexMath.reciprocal(x)");
    binary("floorDivide")
        .on(INTEGER, "y == 0 ? 0 : Math.floorDiv(x, y)")
        .on(FLOAT, "RealMath.floorDivide(x, y)");
    binary("remainder")
        .on(INTEGER, "y == 0 ? 0 : Math.floorMod(x, y)")
        .on(FLOAT, "RealMath.remainder(x, y)");
  }

  private void signsAndParts() {
    unary("positive").refusing(Type.BOOL).on(ALL, "x");
    unary("negative").refusing(Type.BOOL).on(NUMBER, "-x", "x.neg()").partwise();
    row("abs", 1, Result.REAL_PART)
        .on(EnumSet.of(Type.BOOL, Type.UINT8), "x")
        .on(INTEGER, "Math.abs(x)", "x.max(x.neg())")
        .on(FLOAT, "Math.abs(x)", "x.abs()")
        .on(COMPLEX, "x.abs()");
    unary("sign")
        .refusing(Type.BOOL)
        .on(INTEGER, "Long.signum(x)")
        .on(
            FLOAT,
            "Math.signum(x) + 0",
            "x.blend(0, x.eq(0)).blend(1, x.compare(GT, 0)).blend(-1, x.lt(0))")
        .on(COMPLEX, "ComplexMath.sign(x)");
    test("signbit", 1).on(FLOAT, "Math.copySign(1, x) < 0", "x.test(IS_NEGATIVE)");
    binary("copysign").on(FLOAT, "Math.copySign(x, y)");
    binary("nextafter").on(FLOAT, "Math.nextAfter(x, y)");
    row("real", 1, Result.REAL_PART).on(REAL, "x").on(COMPLEX, "x.getReal()");
    row("imag", 1, Result.REAL_PART).on(REAL, "0").on(COMPLEX, "x.getImaginary()");
    unary("conj").on(NUMBER, "x").on(COMPLEX, "x.conj()");
    row("complex", 2, Result.COMPLEX).on(FLOAT, "Complex.ofCartesian(x, y)");
  }

  private void rounding() {
    unary("ceil").on(EXACT, "x").on(FLOAT, "Math.ceil(x)");
    unary("floor").on(EXACT, "x").on(FLOAT, "Math.floor(x)");
    unary("trunc").on(EXACT, "x").on(FLOAT, "Math.copySign(Math.floor(Math.abs(x)), x)");
    unary("round")
        .computing(BOOL, Type.FLOAT32)
        .on(INTEGER, "x")
        .on(FLOAT, "Math.rint(x)")
        .partwise();
  }

  private void exponentials() {
    unary("exp").on(FLOAT, "Math.exp(x)", Series::exp).on(COMPLEX, "x.exp()");
    unary("expm1").on(FLOAT, "Math.expm1(x)", Series::expm1).on(COMPLEX, "ComplexMath.expm1(x)");
    unary("log").on(FLOAT, "Math.log(x)", Series::log).on(COMPLEX, "x.log()");
    unary("log1p").on(FLOAT, "Math.log1p(x)", Series::log1p).on(COMPLEX, "ComplexMath.log1p(x)");
    unary("log2")
        .on(FLOAT, "RealMath.log2(x)", Series::log2)
        .on(COMPLEX, "x.log().divide(RealMath.LN2)");
    unary("log10").on(FLOAT, "Math.log10(x)").on(COMPLEX, "x.log().divide(Math.log(10))");
    binary("logaddexp").on(FLOAT, "RealMath.logaddexp(x, y)");
  }

  private void trigonometry() {
    unary("sin").on(FLOAT, "Math.sin(x)", Series::sin).on(COMPLEX, "x.sin()");
    unary("cos").on(FLOAT, "Math.cos(x)", Series::cos).on(COMPLEX, "x.cos()");
    unary("tanh").on(FLOAT, "Math.tanh(x)", Series::tanh).on(COMPLEX, "x.tanh()");
    for (String name : List.of("tan", "asin", "acos", "atan", "sinh", "cosh")) {
      unary(name).on(FLOAT, "Math." + name + "(x)").on(COMPLEX, "x." + name + "()");
    }
    for (String name : List.of("asinh", "acosh", "atanh")) {
      unary(name).on(FLOAT, "RealMath." + name + "(x)").on(COMPLEX, "x." + name + "()");
    }
    binary("atan2").on(FLOAT, "Math.atan2(x, y)");
  }

  private void comparisons() {
    test("equal", 2).on(REAL, "x == y", "x.eq(y)").on(COMPLEX, "ComplexMath.equal(x, y)");
    test("notEqual", 2)
        .on(REAL, "x != y", "x.compare(NE, y)")
        .on(COMPLEX, "!ComplexMath.equal(x, y)");
    ordering("less", "<", "LT", "ComplexMath.less(x, y)");
    ordering("lessEqual", "<=", "LE", "ComplexMath.lessEqual(x, y)");
    ordering("greater", ">", "GT", "ComplexMath.less(y, x)");
    ordering("greaterEqual", ">=", "GE", "ComplexMath.lessEqual(y, x)");
    test("isnan", 1)
        .on(FLOAT, "Double.isNaN(x)", "x.compare(NE, x)")
        .on(COMPLEX, "ComplexMath.hasNan(x)");
    test("isinf", 1)
        .on(FLOAT, "Double.isInfinite(x)", "x.abs().eq(Float.POSITIVE_INFINITY)")
        .on(COMPLEX, "x.isInfinite()");
    test("isfinite", 1)
        .on(FLOAT, "Double.isFinite(x)", "x.abs().lt(Float.POSITIVE_INFINITY)")
        .on(COMPLEX, "x.isFinite()");
  }

  private void ordering(String name, String symbol, String comparison, String complex) {
    String scalar = "x " + symbol + " y";
    test(name, 2)
        .on(UINT8, scalar, "x.compare(U" + comparison + ", y)")
        .on(REAL, scalar, "x.compare(" + comparison + ", y)")
        .on(COMPLEX, complex);
  }

  private void selection() {
    binary("maximum")
        .on(UINT8, "Math.max(x, y)", "x.blend(y, x.compare(ULT, y))")
        .on(REAL, "Math.max(x, y)", "x.max(y)")
        .on(COMPLEX, "ComplexMath.maximum(x, y)")
        .folding();
    binary("minimum")
        .on(UINT8, "Math.min(x, y)", "x.blend(y, y.compare(ULT, x))")
        .on(REAL, "Math.min(x, y)", "x.min(y)")
        .on(COMPLEX, "ComplexMath.minimum(x, y)")
        .folding();
    row("clip", 3, Result.SAME)
        .on(UINT8, "Math.min(Math.max(x, y), z)")
        .on(REAL, "Math.min(Math.max(x, y), z)", "x.max(y).min(z)")
        .on(COMPLEX, "ComplexMath.minimum(ComplexMath.maximum(x, y), z)");
    // The condition arrives as 0 or 1 in the type of the choices.
    row("where", 3, Result.SAME)
        .on(REAL, "x != 0 ? y : z", "z.blend(y, x.compare(NE, 0))")
        .on(COMPLEX, "x.getReal() != 0 ? y : z");
  }

  private void logic() {
    binary("logicalAnd").computing(ALL, Type.BOOL).on(BOOL, "x & y", "x.and(y)").folding();
    binary("logicalOr").computing(ALL, Type.BOOL).on(BOOL, "x | y", "x.or(y)").folding();
    binary("logicalXor").computing(ALL, Type.BOOL).on(BOOL, "x ^ y", "x.lanewise(XOR, y)");
    unary("logicalNot").computing(ALL, Type.BOOL).on(BOOL, "x ^ 1", "x.lanewise(XOR, 1)");
    binary("bitwiseAnd").on(EXACT, "x & y", "x.and(y)");
    binary("bitwiseOr").on(EXACT, "x | y", "x.or(y)");
    binary("bitwiseXor").on(EXACT, "x ^ y", "x.lanewise(XOR, y)");
    unary("bitwiseInvert").on(BOOL, "x ^ 1", "x.lanewise(XOR, 1)").on(INTEGER, "~x", "x.not()");
    binary("bitwiseLeftShift").on(INTEGER, "y < 0 || y >= $BITS ? 0 : x << y");
    binary("bitwiseRightShift").on(INTEGER, "y < 0 || y >= $BITS ? (x < 0 ? -1 : 0) : x >> y");
  }

  /** What reductions compute on the way to their folds, so that they make a single pass. */
  private void reductionTerms() {
    binary("fmax")
        .on(
            FLOAT,
            "x >= y || Double.isNaN(y) ? x : y",
            "y.blend(x, x.compare(GE, y).or(y.compare(NE, y)))")
        .on(COMPLEX, "ComplexMath.hasNan(y) || ComplexMath.lessEqual(y, x) ? x : y")
        .folding();
    binary("fmin")
        .on(
            FLOAT,
            "x <= y || Double.isNaN(y) ? x : y",
            "y.blend(x, x.compare(LE, y).or(y.compare(NE, y)))")
        .on(COMPLEX, "ComplexMath.hasNan(y) || ComplexMath.lessEqual(x, y) ? x : y")
        .folding();
    binary("replaceNan")
        .on(FLOAT, "Double.isNaN(x) ? y : x", "x.blend(y, x.compare(NE, x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? y : x");
    row("presence", 1, Result.REAL_PART)
        .on(FLOAT, "Double.isNaN(x) ? 0 : 1", "x.broadcast(0).blend(1, x.eq(x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? 0 : 1");
    test("matches", 2)
        .on(
            FLOAT,
            "x == y || (Double.isNaN(x) && Double.isNaN(y))",
            "x.eq(y).or(x.compare(NE, x).and(y.compare(NE, y)))")
        .on(EXACT, "x == y", "x.eq(y)")
        .on(COMPLEX, "ComplexMath.equal(x, y) || (ComplexMath.hasNan(x) && ComplexMath.hasNan(y))");
    binary("conjMultiply").on(COMPLEX, "ComplexMath.multiply(x.conj(), y)");
    row("absSquared", 1, Result.REAL_PART)
        .computing(EXACT, Type.FLOAT64)
        .on(FLOAT, "x * x", "x.mul(x)")
        .on(COMPLEX, "ComplexMath.absSquared(x)");
    row("squaredDistance", 2, Result.REAL_PART)
        .on(FLOAT, "(x - y) * (x - y)", "x.sub(y).mul(x.sub(y))")
        .on(COMPLEX, "ComplexMath.absSquared(x.subtract(y))");
    row("nanSquaredDistance", 2, Result.REAL_PART)
        .on(
            FLOAT,
            "Double.isNaN(x) ? 0 : (x - y) * (x - y)",
            "x.sub(y).mul(x.sub(y)).blend(0, x.compare(NE, x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? 0 : ComplexMath.absSquared(x.subtract(y))");
  }

  private Operation unary(String name) {
    return row(name, 1, Result.SAME);
  }

  private Operation binary(String name) {
    return row(name, 2, Result.SAME);
  }

  private Operation test(String name, int arity) {
    return row(name, arity, Result.TRUTH);
  }

  private Operation row(String name, int arity, Result result) {
    Operation operation = new Operation(name, arity, result);
    rows.add(operation);
    return operation;
  }
}
