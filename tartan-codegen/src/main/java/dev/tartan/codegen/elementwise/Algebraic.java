package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.util.function.Function;

/** Vector formulas for complex arithmetic and for roots, in the precision of the type's parts. */
final class Algebraic {
  private Algebraic() {}

  /** A formula that needs no steps and holds everywhere. */
  static Function<Type, Lanes> parts(String... values) {
    return type -> new Steps(type).result(values);
  }

  /** A formula that holds unless a power of x overflows on the way. */
  static Function<Type, Lanes> power(String value) {
    return type -> {
      Steps s = new Steps(type);
      s.requireWithin("x", s.safeSize());
      return s.result(value);
    };
  }

  /** The textbook product of the complex operands with these names. */
  static String[] product(String a, String b) {
    return new String[] {
      "%sr.mul(%sr).sub(%1$si.mul(%2$si))".formatted(a, b),
      "%sr.mul(%si).add(%1$si.mul(%2$sr))".formatted(a, b)
    };
  }

  static Lanes addScaled(Type type) {
    String[] product = product("y", "z");
    return new Steps(type).result("xr.add(" + product[0] + ")", "xi.add(" + product[1] + ")");
  }

  /** Smith's method, as in the scalar formula, with blends in place of its branches. */
  static Lanes divide(Type type) {
    Steps s = new Steps(type);
    String swap = s.let("swap", "yr.abs().lt(yi.abs())");
    String large = s.let("large", "yr.blend(yi, %s)", swap);
    String small = s.let("small", "yi.blend(yr, %s)", swap);
    String ratio = s.let("ratio", "%s.div(%s)", small, large);
    String scale = s.let("scale", "%s.add(%s.mul(%s))", large, small, ratio);
    s.require("%s.abs().compare(GT, 0).and(%1$s.abs().lt(Float.POSITIVE_INFINITY))", scale);
    String real = s.let("real", "xr.mul(%s)", ratio);
    String imaginary = s.let("imaginary", "xi.mul(%s)", ratio);
    return s.result(
        "xr.add(%s).blend(%s.add(xi), %s).div(%s)".formatted(imaginary, real, swap, scale),
        "xi.sub(%s).blend(%s.sub(xr), %s).div(%s)".formatted(real, imaginary, swap, scale));
  }

  static Lanes exp(Type type) {
    Steps s = new Steps(type);
    s.requireWithin("xi", Series.largestAngle(s));
    String size = Series.exp(s, "xr");
    return s.result(
        "%s.mul(%s)".formatted(size, Series.cos(s, "xi")),
        "%s.mul(%s)".formatted(size, Series.sin(s, "xi")));
  }

  /** The length of the vector (a, b), where its square is safe to form. */
  static Function<Type, Lanes> hypot(String a, String b) {
    return type -> {
      Steps s = new Steps(type);
      String sum = s.let("sum", "%s.abs().add(%s.abs())", a, b);
      s.require("%s.lt(%s)", sum, s.literal(s.safeSize()));
      s.require("%s.compare(GT, %s).or(%1$s.eq(0))", sum, s.literal(1 / s.safeSize()));
      return s.result("%s.fma(%1$s, %s.mul(%2$s)).sqrt()".formatted(a, b));
    };
  }
}
