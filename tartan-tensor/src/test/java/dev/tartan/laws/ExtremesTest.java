package dev.tartan.laws;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;
import static java.lang.Double.NaN;

import dev.tartan.Elementwise;
import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Reductions;
import dev.tartan.Sparse;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Outcome.Slack;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A result that fits is right, though a step towards it would overflow or underflow. */
class ExtremesTest {
  private static final double MOST = Double.MAX_VALUE;
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final double ROOT_2 = Math.sqrt(2);

  private static double[] of(double... values) {
    return values;
  }

  private static Tensor square(Tensor x) {
    return x.reshape(2, 2);
  }

  /** The complex numbers whose real and imaginary parts alternate in x. */
  private static Tensor complex(Tensor x) {
    return Elementwise.complex(x.get("::2"), x.get("1::2"));
  }

  /** Checks a function of a vector, dense and with two fills, on 1 and 3 ranks. */
  private record Cases(Sweep sweep, DType dtype) {
    void check(String name, UnaryOperator<Tensor> function, double[] values, double... expected) {
      Outcome right = Outcome.of(() -> NdArray.of(expected).astype(dtype));
      String label = name + " " + dtype.numpyName();
      for (int ranks : new int[] {1, 3}) {
        sweep.run(
            label,
            ranks,
            world -> {
              Tensor dense = world.split(0).of(values).astype(dtype);
              double first = dense.get("0").toDouble();
              for (Tensor x : List.of(dense, dense.toSparse(), Sparse.fromDense(dense, first))) {
                Outcome actual = Outcome.of(() -> function.apply(x).reshape(-1));
                sweep.note(label, x, actual.differenceFrom(right, Slack.ELEMENTWISE));
              }
            });
      }
    }
  }

  @Test
  void reductionsAndFunctions() {
    Sweep sweep = new Sweep("extremes");
    for (DType dtype : List.of(FLOAT32, FLOAT64)) {
      Cases cases = new Cases(sweep, dtype);
      double big = dtype == FLOAT32 ? 1e30 : 1e200;
      double most = dtype == FLOAT32 ? Float.MAX_VALUE : MOST;
      for (double scale : of(big, 1 / big)) {
        String size = scale > 1 ? "large " : "small ";
        checkNorms(cases, size, scale);
        checkComplex(cases, size, scale);
      }
      checkSums(cases, most);
      checkProducts(cases, big);
    }
    new Cases(sweep, FLOAT32).check("norm beside ones", x -> Linalg.norm(x), of(1e20, 1, 1), 1e20);
    new Cases(sweep, FLOAT64)
        .check(
            "norm by lane",
            x -> Linalg.norm(square(x), 0),
            of(3e210, 3e-210, 4e210, 4e-210),
            5e210,
            5e-210);
    sweep.assertNoFaults();
  }

  private static void checkNorms(Cases cases, String size, double s) {
    cases.check(size + "norm", x -> Linalg.norm(square(x)), of(s, s, s, s), 2 * s);
    cases.check(
        size + "norm of rows", x -> Linalg.norm(square(x), 1), of(3 * s, 4 * s, 0, 0), 5 * s, 0);
    cases.check(size + "norm with infinity", x -> Linalg.norm(x), of(s, -INF, s), INF);
    cases.check(size + "norm with NaN", x -> Linalg.norm(x), of(s, NaN, s), NaN);
    cases.check(
        size + "frobenius",
        x -> Linalg.matrixNorm(square(x), MatrixNorm.FROBENIUS),
        of(s, s, s, s),
        2 * s);
    cases.check(size + "2-norm", x -> Linalg.vectorNorm(x, 2), of(3 * s, 0, 4 * s), 5 * s);
    cases.check(size + "3-norm", x -> Linalg.vectorNorm(x, 3), of(3 * s, 4 * s, 5 * s), 6 * s);
    cases.check(size + "negative norm", x -> Linalg.vectorNorm(x, -2), of(s, s, s, s), s / 2);
    cases.check(size + "std", x -> Reductions.std(x), of(s, -s, s, -s), s);
    cases.check(
        size + "std of columns", x -> Reductions.std(square(x), 0), of(0, 1, 2 * s, 3), s, 1);
    cases.check(size + "sample std", x -> Reductions.std(x, 1.0, false), of(0, s, -s), s);
    cases.check(size + "nanstd", x -> Reductions.nanstd(x), of(s, NaN, -s), s);
    cases.check(size + "hypot", x -> Elementwise.hypot(x, x), of(s, 0), ROOT_2 * s, 0);
  }

  private static void checkComplex(Cases cases, String size, double s) {
    double[] z = of(3 * s, 4 * s);
    cases.check(size + "complex norm", x -> Linalg.norm(complex(x)), z, 5 * s);
    cases.check(
        size + "complex std", x -> Reductions.std(complex(x)), of(0, 0, 6 * s, 8 * s), 5 * s);
    cases.check(size + "complex abs", x -> Elementwise.abs(complex(x)), z, 5 * s);
    checkRealPart(cases, size + "complex sign", Elementwise::sign, z, 0.6);
    checkRealPart(cases, size + "complex sqrt", Elementwise::sqrt, z, 2 * Math.sqrt(s));
    checkRealPart(cases, size + "complex log", Elementwise::log, z, Math.log(5 * s));
    checkRealPart(cases, size + "complex reciprocal", Elementwise::reciprocal, z, 0.12 / s);
    checkRealPart(cases, size + "complex quotient", x -> x.div(Elementwise.conj(x)), z, -0.28);
  }

  private static void checkRealPart(
      Cases cases, String name, UnaryOperator<Tensor> function, double[] parts, double expected) {
    cases.check(name, x -> Elementwise.real(function.apply(complex(x))), parts, expected);
  }

  private static void checkSums(Cases cases, double most) {
    double root = 0.75 * Math.sqrt(most);
    cases.check("sum", x -> x.sum(), of(most, most, most, -most, -most), most);
    cases.check("nansum", x -> Reductions.nansum(x), of(most, most, NaN, -most), most);
    cases.check("sum beside infinity", x -> x.sum(), of(most, most, most, -INF), -INF);
    cases.check("mean", x -> x.mean(), of(most, most, 0, most), 0.75 * most);
    cases.check("mean of columns", x -> square(x).mean(0), of(most, 1, most, 3), most, 2);
    cases.check("nanmean", x -> Reductions.nanmean(x), of(-most, NaN, -most), -most);
    cases.check("var", x -> Reductions.var(x), of(root, -root, root, -root), root * root);
    cases.check("nanvar", x -> Reductions.nanvar(x), of(root, NaN, -root), root * root);
    cases.check("var of a constant", x -> Reductions.var(x), of(most, most, most), 0);
    cases.check("std at the limit", x -> Reductions.std(x), of(most, -most), most);
    cases.check("logaddexp", x -> Elementwise.logaddexp(x, x), of(most, -most), most, -most);
    cases.check("asinh", Elementwise::asinh, of(most), Math.log(2) + Math.log(most));
    cases.check("acosh", Elementwise::acosh, of(most), Math.log(2) + Math.log(most));
  }

  private static void checkProducts(Cases cases, double big) {
    cases.check("prod from zero", x -> Reductions.prod(x), of(0, big, big), 0);
    cases.check("prod to zero", x -> Reductions.prod(x), of(big, big, big, 0), 0);
    cases.check("prod of zero and infinity", x -> Reductions.prod(x), of(0, big, INF), NaN);
    cases.check(
        "prod to infinity", x -> Reductions.prod(x), of(1 / big, 1 / big, 1 / big, INF), INF);
    cases.check(
        "prod past the top", x -> Reductions.prod(x), of(big, big, big, 1 / big, 1 / big), big);
    cases.check(
        "prod past the bottom",
        x -> Reductions.prod(x),
        of(1 / big, 1 / big, 1 / big, big, big),
        1 / big);
    cases.check(
        "prod of rows", x -> Reductions.prod(x.reshape(2, 3), 1), of(0, big, big, 1, 2, 3), 0, 6);
    cases.check(
        "prod of rows that vanish, overflow and come back",
        x -> Reductions.prod(x.reshape(3, 5), 1),
        of(
            1 / big, 1 / big, 1 / big, 1, 1, big, -big, big, 1, 1, 1 / big, 1 / big, 1 / big, big,
            big),
        0,
        -INF,
        1 / big);
    cases.check("nanprod from zero", x -> Reductions.nanprod(x), of(0, big, NaN, big), 0);
  }

  @Test
  void rangesAsWideAsTheType() {
    Sweep sweep = new Sweep("ranges");
    expect(sweep, "linspace", world -> world.linspace(-MOST, MOST, 3), -MOST, 0, MOST);
    expect(sweep, "arange", world -> world.arange(-1e308, 1.5e308, 1e308), -1e308, 0, 1e308);
    expect(
        sweep,
        "arange of longs",
        world -> world.arange(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 62),
        -0x1p63,
        -0x1p62,
        0,
        0x1p62);
    expect(
        sweep,
        "histogram",
        world -> Statistics.histogram(world.of(of(-MOST, 1, MOST)), 2).counts(),
        1,
        2);
    expect(sweep, "mean of longs", world -> world.full(INT64, Long.MAX_VALUE, 4).mean(), 0x1p63);
    sweep.assertNoFaults();
  }

  @Test
  void anOddFill() {
    Sweep sweep = new Sweep("fill");
    Function<World, Tensor> infinite =
        world -> Sparse.zeros(world, DType.COMPLEX128, 4).withFill(INF);
    expect(sweep, "complex sum", world -> Elementwise.imag(infinite.apply(world).sum()), 0);
    Function<World, Tensor> allStored =
        world -> world.of(new long[] {1, 3}).toSparse().withFill(-1);
    expect(sweep, "pow", world -> Elementwise.pow(2, allStored.apply(world)), 2, 8);
    sweep.assertNoFaults();
  }

  @Test
  void sparseTensorsOfMoreElementsThanALongCounts() {
    Sweep sweep = new Sweep("vast");
    expect(sweep, "sum", world -> vastOnes(world).sum(), 0x1p64);
    expect(sweep, "mean", world -> vastOnes(world).mean(), 1);
    expect(sweep, "nanmean", world -> Reductions.nanmean(vastOnes(world)), 1);
    expect(sweep, "var", world -> Reductions.var(vastOnes(world)), 0);
    expect(sweep, "norm", world -> Linalg.norm(vastOnes(world)), 0x1p32);
    expect(sweep, "prod", world -> Reductions.prod(vastOnes(world).mul(-1)), 1);
    expect(sweep, "all", world -> Reductions.all(vastOnes(world)), 1);
    expect(sweep, "max", world -> vastOnes(world).max(), 1);
    expect(sweep, "count of none", world -> Reductions.countNonzero(vastOnes(world).sub(1)), 0);
    expect(
        sweep, "count of rows", world -> Reductions.countNonzero(vastOnes(world), 1).max(), 0x1p32);
    expectRefusal(sweep, "countNonzero", world -> Reductions.countNonzero(vastOnes(world)));
    expectRefusal(sweep, "flatten", world -> vastOnes(world).reshape(-1));
    expect(sweep, "0-norm", world -> Linalg.vectorNorm(vastOnes(world), 0), 0x1p64);
    sweep.assertNoFaults();
  }

  private static Tensor vastOnes(World world) {
    return Sparse.zeros(world, FLOAT64, 1L << 32, 1L << 32).withFill(1);
  }

  private static void expect(
      Sweep sweep, String name, Function<World, Tensor> call, double... expected) {
    Outcome right = Outcome.of(() -> expected);
    sweep.run(
        name,
        3,
        world -> {
          Outcome actual = Outcome.of(() -> call.apply(world).toDoubleArray());
          sweep.note(name, world, actual.differenceFrom(right, Slack.ELEMENTWISE));
        });
  }

  private static void expectRefusal(Sweep sweep, String name, Function<World, Tensor> call) {
    sweep.run(
        name,
        3,
        world -> {
          if (Outcome.of(() -> call.apply(world).ndim()).refusal().isEmpty()) {
            sweep.note(name, world, Optional.of("it should be refused"));
          }
        });
  }
}
