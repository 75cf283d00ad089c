package dev.tartan.codegen.elementwise;

import static dev.tartan.codegen.elementwise.Algebraic.parts;
import static dev.tartan.codegen.elementwise.Algebraic.product;
import static dev.tartan.codegen.elementwise.SlopeModel.FLAT;

import dev.tartan.codegen.elementwise.Operation.Result;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Every elementwise operation, with NumPy's results and its derivative. A type without a formula is
 * computed in the first type that has one and holds its values; if there is none, it is refused.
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
    table.fixedPowers();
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
    binary("add")
        .on(BOOL, "x | y", "x.or(y)")
        .on(NUMBER, "x + y", "x.add(y)")
        .partwise()
        .folding()
        .slopes("g", "g");
    binary("subtract")
        .refusing(Type.BOOL)
        .on(NUMBER, "x - y", "x.sub(y)")
        .partwise()
        .slopes("g", "-g");
    binary("multiply")
        .on(REAL, "x * y", "x.mul(y)")
        .on(COMPLEX, "ComplexMath.multiply(x, y)", parts(product("x", "y")))
        .folding()
        .slopes("g * conj(y)", "g * conj(x)");
    row("addScaled", 3, Result.SAME)
        .on(BOOL, "x | (y & z)", "x.or(y.and(z))")
        .on(NUMBER, "x + y * z", "x.add(y.mul(z))")
        .on(COMPLEX, Algebraic::addScaled)
        .slopes("g", "g * conj(z)", "g * conj(y)");
    unary("square")
        .on(NUMBER, "x * x", "x.mul(x)")
        .on(COMPLEX, parts(product("x", "x")))
        .slopes("g * conj(x) * 2");
    unary("sqrt")
        .on(FLOAT, "Math.sqrt(x)", "x.sqrt()")
        .on(COMPLEX, "x.sqrt()")
        .slopes("g / (conj(r) * 2)");
    binary("hypot")
        .on(FLOAT, "Math.hypot(x, y)", Algebraic.hypot("x", "y"))
        .slopes("where(equal(r, 0), 0, g * x / r)", "where(equal(r, 0), 0, g * y / r)");
    binary("pow")
        .on(INTEGER, "RealMath.integerPow(x, y)")
        .on(FLOAT, "RealMath.pow(x, y)")
        .on(COMPLEX, "ComplexMath.pow(x, y)")
        .slopes(
            "where(equal(y, 0), 0, g * conj(y * pow(x, y - 1)))",
            "where(equal(r, 0), 0, g * conj(r * log(x + equal(x, 0))))");
  }

  /** What pow computes for its most common exponents. */
  private void fixedPowers() {
    power("cube", 3, "x.mul(x).mul(x)");
    power("fourthPower", 4, "x.mul(x).mul(x.mul(x))");
    power("inverseSquare", -2, "x.broadcast(1).div(x.mul(x))");
    power("halfPower", 0.5, "x.sqrt().add(0)");
    power("inverseHalfPower", -0.5, "x.broadcast(1).div(x.sqrt().add(0))");
    power("threeHalvesPower", 1.5, "x.sqrt().mul(x)");
    power("inverseThreeHalvesPower", -1.5, "x.broadcast(1).div(x.sqrt().mul(x))");
  }

  private void power(String name, double exponent, String vector) {
    unary(name)
        .on(FLOAT, "Math.pow(x, " + exponent + ")", Algebraic.power(vector))
        .slopes("g * pow(x, %s) * %s".formatted(exponent - 1, exponent));
  }

  private void division() {
    binary("divide")
        .computing(EXACT, Type.FLOAT64)
        .on(FLOAT, "x / y", "x.div(y)")
        .on(COMPLEX, "ComplexMath.divide(x, y)", Algebraic::divide)
        .slopes("g / conj(y)", "-g * conj(r / y)");
    unary("reciprocal")
        .on(INTEGER, "x == 0 ? 0 : 1 / x")
        .on(FLOAT, "1 / x", "x.broadcast(1).div(x)")
        .on(COMPLEX, "ComplexMath.reciprocal(x)")
        .slopes("-g * conj(r * r)");
    binary("floorDivide")
        .on(INTEGER, "y == 0 ? 0 : Math.floorDiv(x, y)")
        .on(FLOAT, "RealMath.floorDivide(x, y)")
        .flat();
    binary("remainder")
        .on(INTEGER, "y == 0 ? 0 : Math.floorMod(x, y)")
        .on(FLOAT, "RealMath.remainder(x, y)")
        .slopes("g", "-g * floorDivide(x, y)");
  }

  private void signsAndParts() {
    unary("positive").refusing(Type.BOOL).on(ALL, "x").slopes("g");
    unary("negative").refusing(Type.BOOL).on(NUMBER, "-x", "x.neg()").partwise().slopes("-g");
    row("abs", 1, Result.REAL_PART)
        .on(EnumSet.of(Type.BOOL, Type.UINT8), "x")
        .on(INTEGER, "Math.abs(x)", "x.max(x.neg())")
        .on(FLOAT, "Math.abs(x)", "x.abs()")
        .on(COMPLEX, "x.abs()", Algebraic.hypot("xr", "xi"))
        .slopes("g * sign(x)");
    unary("sign")
        .refusing(Type.BOOL)
        .on(INTEGER, "Long.signum(x)")
        .on(
            FLOAT,
            "Math.signum(x) + 0",
            "x.blend(0, x.eq(0)).blend(1, x.compare(GT, 0)).blend(-1, x.lt(0))")
        .on(COMPLEX, "ComplexMath.sign(x)")
        .slopes(FLAT + " | where(equal(x, 0), 0, (g - r * real(g * conj(r))) / abs(x))");
    test("signbit", 1).on(FLOAT, "Math.copySign(1, x) < 0", "x.test(IS_NEGATIVE)");
    binary("copysign").on(FLOAT, "Math.copySign(x, y)").slopes("g * sign(x) * sign(r)", FLAT);
    binary("nextafter").on(FLOAT, "Math.nextAfter(x, y)").withoutDerivative();
    row("real", 1, Result.REAL_PART).on(REAL, "x").on(COMPLEX, parts("xr")).slopes("g");
    row("imag", 1, Result.REAL_PART)
        .on(REAL, "0")
        .on(COMPLEX, parts("xi"))
        .slopes(FLAT + " | complex(0, g)");
    unary("conj").on(NUMBER, "x").on(COMPLEX, parts("xr", "xi.neg()")).slopes("conj(g)");
    row("complex", 2, Result.COMPLEX).on(FLOAT, parts("x", "y")).slopes("real(g)", "imag(g)");
  }

  private void rounding() {
    unary("ceil").on(EXACT, "x").on(FLOAT, "Math.ceil(x)").flat();
    unary("floor").on(EXACT, "x").on(FLOAT, "Math.floor(x)").flat();
    unary("trunc").on(EXACT, "x").on(FLOAT, "Math.copySign(Math.floor(Math.abs(x)), x)").flat();
    unary("round")
        .computing(BOOL, Type.FLOAT32)
        .on(INTEGER, "x")
        .on(FLOAT, "Math.rint(x)")
        .partwise()
        .flat();
  }

  private void exponentials() {
    unary("exp")
        .on(FLOAT, "Math.exp(x)", Series::exp)
        .on(COMPLEX, "x.exp()", Algebraic::exp)
        .slopes("g * conj(r)");
    unary("expm1")
        .on(FLOAT, "Math.expm1(x)", Series::expm1)
        .on(COMPLEX, "ComplexMath.expm1(x)")
        .slopes("g * conj(exp(x))");
    unary("log").on(FLOAT, "Math.log(x)", Series::log).on(COMPLEX, "x.log()").slopes("g / conj(x)");
    unary("log1p")
        .on(FLOAT, "Math.log1p(x)", Series::log1p)
        .on(COMPLEX, "ComplexMath.log1p(x)")
        .slopes("g / conj(x + 1)");
    unary("log2")
        .on(FLOAT, "RealMath.log2(x)", Series::log2)
        .on(COMPLEX, "x.log().divide(RealMath.LN2)")
        .slopes("g / conj(x * LN2)");
    unary("log10")
        .on(FLOAT, "Math.log10(x)")
        .on(COMPLEX, "x.log().divide(Math.log(10))")
        .slopes("g / conj(x * LN10)");
    unary("sigmoid").on(FLOAT, "RealMath.sigmoid(x)", Series::sigmoid).slopes("g * r * (1 - r)");
    unary("erf").on(FLOAT, FittedSeries::erf).slopes("g * exp(-x * x) * TWO_OVER_ROOT_PI");
    binary("logaddexp")
        .on(FLOAT, "RealMath.logaddexp(x, y)")
        .slopes("g * sigmoid(x - y)", "g * sigmoid(y - x)");
  }

  private void trigonometry() {
    unary("sin")
        .on(FLOAT, "Math.sin(x)", Series::sin)
        .on(COMPLEX, "x.sin()")
        .slopes("g * conj(cos(x))");
    unary("cos")
        .on(FLOAT, "Math.cos(x)", Series::cos)
        .on(COMPLEX, "x.cos()")
        .slopes("-g * conj(sin(x))");
    unary("tanh")
        .on(FLOAT, "Math.tanh(x)", Series::tanh)
        .on(COMPLEX, "x.tanh()")
        .slopes("g * conj(1 - r * r)");
    library("Math", "tan").slopes("g * conj(1 + r * r)");
    library("Math", "asin").slopes("g / conj(sqrt((1 - x) * (1 + x)))");
    library("Math", "acos").slopes("-g / conj(sqrt((1 - x) * (1 + x)))");
    library("Math", "atan").slopes("g / conj(1 + x * x)");
    library("Math", "sinh").slopes("g * conj(cosh(x))");
    library("Math", "cosh").slopes("g * conj(sinh(x))");
    library("RealMath", "asinh").slopes("g / hypot(x, 1) | g / conj(sqrt(1 + x * x))");
    library("RealMath", "acosh").slopes("g / conj(sqrt(x - 1) * sqrt(x + 1))");
    library("RealMath", "atanh").slopes("g / conj((1 - x) * (1 + x))");
    binary("atan2")
        .on(FLOAT, "Math.atan2(x, y)", FittedSeries::atan2)
        .slopes("g * y / hypot(x, y) / hypot(x, y)", "-g * x / hypot(x, y) / hypot(x, y)");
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
        .folding()
        .slopes(share("x", "y"), share("y", "x"));
    binary("minimum")
        .on(UINT8, "Math.min(x, y)", "x.blend(y, y.compare(ULT, x))")
        .on(REAL, "Math.min(x, y)", "x.min(y)")
        .on(COMPLEX, "ComplexMath.minimum(x, y)")
        .folding()
        .slopes(share("y", "x"), share("x", "y"));
    row("clip", 3, Result.SAME)
        .on(UINT8, "Math.min(Math.max(x, y), z)")
        .on(REAL, "Math.min(Math.max(x, y), z)", "x.max(y).min(z)")
        .on(COMPLEX, "ComplexMath.minimum(ComplexMath.maximum(x, y), z)")
        .slopes(
            "where(logicalAnd(greaterEqual(x, y), lessEqual(x, z)), g, 0)",
            "where(logicalAnd(less(x, y), lessEqual(y, z)), g, 0)",
            "where(greater(maximum(x, y), z), g, 0)");
    // The condition arrives as 0 or 1 in the type of the choices.
    row("where", 3, Result.SAME)
        .on(REAL, "x != 0 ? y : z", "z.blend(y, x.compare(NE, 0))")
        .on(COMPLEX, parts("zr.blend(yr, xr.compare(NE, 0))", "zi.blend(yi, xr.compare(NE, 0))"))
        .slopes(FLAT, "where(x, g, 0)", "where(x, 0, g)");
  }

  private void logic() {
    binary("logicalAnd").computing(ALL, Type.BOOL).on(BOOL, "x & y", "x.and(y)").folding().flat();
    binary("logicalOr").computing(ALL, Type.BOOL).on(BOOL, "x | y", "x.or(y)").folding().flat();
    binary("logicalXor").computing(ALL, Type.BOOL).on(BOOL, "x ^ y", "x.lanewise(XOR, y)").flat();
    unary("logicalNot").computing(ALL, Type.BOOL).on(BOOL, "x ^ 1", "x.lanewise(XOR, 1)").flat();
    binary("bitwiseAnd").on(EXACT, "x & y", "x.and(y)").flat();
    binary("bitwiseOr").on(EXACT, "x | y", "x.or(y)").flat();
    binary("bitwiseXor").on(EXACT, "x ^ y", "x.lanewise(XOR, y)").flat();
    unary("bitwiseInvert")
        .on(BOOL, "x ^ 1", "x.lanewise(XOR, 1)")
        .on(INTEGER, "~x", "x.not()")
        .flat();
    binary("bitwiseLeftShift").on(INTEGER, "y < 0 || y >= $BITS ? 0 : x << y").flat();
    binary("bitwiseRightShift")
        .on(INTEGER, "y < 0 || y >= $BITS ? (x < 0 ? -1 : 0) : x >> y")
        .flat();
  }

  /** What reductions compute on the way to their folds, so that they make a single pass. */
  private void reductionTerms() {
    binary("fmax")
        .on(
            FLOAT,
            "x >= y || Double.isNaN(y) ? x : y",
            "y.blend(x, x.compare(GE, y).or(y.compare(NE, y)))")
        .on(COMPLEX, "ComplexMath.hasNan(y) || ComplexMath.lessEqual(y, x) ? x : y")
        .folding()
        .slopes(
            "where(isnan(y), g, where(isnan(x), 0, " + share("x", "y") + "))",
            "where(isnan(y), 0, where(isnan(x), g, " + share("y", "x") + "))");
    binary("fmin")
        .on(
            FLOAT,
            "x <= y || Double.isNaN(y) ? x : y",
            "y.blend(x, x.compare(LE, y).or(y.compare(NE, y)))")
        .on(COMPLEX, "ComplexMath.hasNan(y) || ComplexMath.lessEqual(x, y) ? x : y")
        .folding()
        .slopes(
            "where(isnan(y), g, where(isnan(x), 0, " + share("y", "x") + "))",
            "where(isnan(y), 0, where(isnan(x), g, " + share("x", "y") + "))");
    binary("replaceNan")
        .on(FLOAT, "Double.isNaN(x) ? y : x", "x.blend(y, x.compare(NE, x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? y : x")
        .slopes("where(isnan(x), 0, g)", "where(isnan(x), g, 0)");
    row("presence", 1, Result.REAL_PART)
        .on(FLOAT, "Double.isNaN(x) ? 0 : 1", "x.broadcast(0).blend(1, x.eq(x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? 0 : 1")
        .flat();
    test("matches", 2)
        .on(
            FLOAT,
            "x == y || (Double.isNaN(x) && Double.isNaN(y))",
            "x.eq(y).or(x.compare(NE, x).and(y.compare(NE, y)))")
        .on(EXACT, "x == y", "x.eq(y)")
        .on(COMPLEX, "ComplexMath.equal(x, y) || (ComplexMath.hasNan(x) && ComplexMath.hasNan(y))");
    binary("conjMultiply")
        .on(COMPLEX, parts("xr.mul(yr).add(xi.mul(yi))", "xr.mul(yi).sub(xi.mul(yr))"))
        .slopes("conj(g) * y", "g * x");
    row("absSquared", 1, Result.REAL_PART)
        .computing(EXACT, Type.FLOAT64)
        .on(FLOAT, "x * x", "x.mul(x)")
        .on(COMPLEX, parts("xr.mul(xr).add(xi.mul(xi))"))
        .slopes("g * x * 2");
    row("squaredDistance", 2, Result.REAL_PART)
        .on(FLOAT, "(x - y) * (x - y)", "x.sub(y).mul(x.sub(y))")
        .on(COMPLEX, "ComplexMath.absSquared(x.subtract(y))")
        .slopes("g * (x - y) * 2", "g * (y - x) * 2");
    row("nanSquaredDistance", 2, Result.REAL_PART)
        .on(
            FLOAT,
            "Double.isNaN(x) ? 0 : (x - y) * (x - y)",
            "x.sub(y).mul(x.sub(y)).blend(0, x.compare(NE, x))")
        .on(COMPLEX, "ComplexMath.hasNan(x) ? 0 : ComplexMath.absSquared(x.subtract(y))")
        .slopes("where(isnan(x), 0, g * (x - y) * 2)", "where(isnan(x), 0, g * (y - x) * 2)");
  }

  /** All of the slope where a exceeds b, and half of it where they tie. */
  private static String share(String a, String b) {
    return "where(less(%s, %s), 0, where(equal(x, y), g * 0.5, g))".formatted(a, b);
  }

  private Operation library(String owner, String name) {
    return unary(name).on(FLOAT, owner + "." + name + "(x)").on(COMPLEX, "x." + name + "()");
  }

  private Operation unary(String name) {
    return row(name, 1, Result.SAME);
  }

  private Operation binary(String name) {
    return row(name, 2, Result.SAME);
  }

  private Operation test(String name, int arity) {
    return row(name, arity, Result.TRUTH).flat();
  }

  private Operation row(String name, int arity, Result result) {
    Operation operation = new Operation(name, arity, result);
    rows.add(operation);
    return operation;
  }
}
