package dev.tartan.linalg.internal;

/** The number {@code (re + i im) 2^exponent}, so that only a result out of range overflows. */
record Determinant(double re, double im, long exponent) {
  /** Further than this from 1, every double has overflowed or underflowed. */
  private static final int OUT_OF_RANGE = 4096;

  Determinant times(double factorRe, double factorIm) {
    int shift = exponentOf(factorRe, factorIm);
    double x = Math.scalb(factorRe, -shift);
    double y = Math.scalb(factorIm, -shift);
    double productRe = re * x - im * y;
    double productIm = re * y + im * x;
    int excess = exponentOf(productRe, productIm);
    return new Determinant(
        Math.scalb(productRe, -excess), Math.scalb(productIm, -excess), exponent + shift + excess);
  }

  /** Returns a part, re or im, of the number; or with {@code sign}, of its sign, which may be 0. */
  double part(double part, boolean sign) {
    if (part == 0) {
      return 0;
    }
    return sign
        ? part / Magnitudes.of(re, im)
        : Math.scalb(part, Math.clamp(exponent, -OUT_OF_RANGE, OUT_OF_RANGE));
  }

  double logarithm() {
    double size = Magnitudes.of(re, im);
    // Close to 1, the two terms would cancel.
    return Math.abs(exponent) < 64
        ? StrictMath.log(Math.scalb(size, (int) exponent))
        : StrictMath.log(size) + (double) exponent * StrictMath.log(2);
  }

  private static int exponentOf(double re, double im) {
    return re == 0 && im == 0 ? 0 : Math.getExponent(Math.max(Math.abs(re), Math.abs(im)));
  }
}
