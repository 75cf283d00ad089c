package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Comparisons;
import dev.tartan.Einsum;
import dev.tartan.Krylov;
import dev.tartan.Shapes;
import dev.tartan.SolverOption;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Registers;
import dev.tartan.fixtures.Spreads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In reproducible mode neither ranks, distributions, strides, threads nor budgets change a bit. */
class ReproducibleEinsumTest {
  private static final boolean SLOW = System.getenv("TARTAN_SLOW_TESTS") != null;
  private static final Semiring LOG_SUM =
      Semiring.ofDouble(
          "log-sum", Double.NEGATIVE_INFINITY, ReproducibleEinsumTest::logOfSum, 0, Double::sum);

  /** An einsum in which the operands that {@code storage} marks with an s are sparse. */
  private record Case(String spec, String storage, String sizes) {
    List<String> terms() {
      return List.of(spec.substring(0, spec.indexOf('-')).split(",", -1));
    }

    long[] shape(String term) {
      return term.chars()
          .mapToLong(
              index -> Long.parseLong(sizes.replaceAll(".*" + (char) index + "([0-9]+).*", "$1")))
          .toArray();
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case("ik,kj->ij", "dd", "i13 k600 j19"),
          new Case("ik,k->i", "dd", "i11 k700"),
          new Case("ki,kj->ij", "dd", "k5000 i4 j5"),
          new Case("k,k->", "dd", "k66001"),
          new Case("ki,k->i", "dd", "k301 i21"),
          new Case("ij->", "d", "i70 j90"),
          new Case("bkil,lbjk->bij", "dd", "b2 i5 j9 k23 l17"),
          new Case("i,j->ij", "dd", "i9 j8"),
          new Case("ij,jk,kl,l->i", "dddd", "i6 j12 k9 l20"),
          new Case("ik,kj->ij", "ss", "i30 k90 j25"),
          new Case("ik,k->i", "sd", "i40 k300"),
          new Case("ik,kj->ij", "ds", "i10 k200 j18"),
          new Case("ij,ji->", "ss", "i130 j140"),
          new Case("ij,jk,ik->", "sss", "i20 j25 k30"),
          new Case("ij,ik,jk->ij", "sdd", "i12 j14 k37"),
          new Case("ijk,jr,ks->irs", "sdd", "i8 j9 k10 r6 s5"),
          new Case("ij,jk,kl,l->i", "sdsd", "i16 j12 k19 l20"));

  @BeforeEach
  void enable() {
    System.setProperty("tartan.reproducible", "true");
  }

  @AfterEach
  void disable() {
    System.clearProperty("tartan.reproducible");
  }

  private static double logOfSum(double x, double y) {
    double top = Math.max(x, y);
    return top == Double.NEGATIVE_INFINITY
        ? top
        : top + StrictMath.log1p(StrictMath.exp(-Math.abs(x - y)));
  }

  /** Magnitudes far apart, so that any change in the order of a sum shows. */
  private static NdArray values(
      SplittableRandom random, long[] shape, DType dtype, double density) {
    double[] values = new double[(int) Axes.size(shape)];
    Arrays.setAll(
        values,
        _ ->
            random.nextDouble() < density
                ? Math.scalb(random.nextGaussian(), random.nextInt(-5, 5))
                : 0);
    NdArray real = NdArray.of(values, shape);
    Strided array = Strided.of(real).astype(dtype);
    if (dtype.isComplex()) {
      Arrays.setAll(values, i -> values[i] * random.nextGaussian());
      array.imag().copyFrom(NdArray.of(values, shape));
    }
    return array;
  }

  private static List<NdArray> operands(Case einsum, DType dtype) {
    SplittableRandom random = new SplittableRandom(einsum.hashCode());
    List<NdArray> operands = new ArrayList<>();
    for (String term : einsum.terms()) {
      double density = einsum.storage.charAt(operands.size()) == 's' ? 0.3 : 1;
      operands.add(values(random, einsum.shape(term), dtype, density));
    }
    return operands;
  }

  private static Einsum on(
      World world, Case einsum, List<NdArray> arrays, Semiring ring, SplittableRandom random) {
    List<Tensor> tensors = new ArrayList<>();
    for (NdArray array : arrays) {
      Tensor tensor =
          random.nextBoolean()
              ? Spreads.random(world, array, random)
              : Spreads.random(world, array.transpose().copy(), random).transpose();
      boolean sparse = einsum.storage.charAt(tensors.size()) == 's';
      tensors.add(sparse ? tensor.toSparse().withFill(ring.zero()) : tensor);
    }
    return Einsum.of(einsum.spec, tensors).over(ring);
  }

  /** The real parts and then the imaginary ones. Arrays of doubles are compared by their bits. */
  private static double[] parts(Tensor result) {
    NdArray whole = Spreads.gather(result);
    double[] real = whole.real().toDoubleArray();
    return whole.dtype().isComplex()
        ? DoubleStream.concat(Arrays.stream(real), Arrays.stream(whole.imag().toDoubleArray()))
            .toArray()
        : real;
  }

  private static void assertSameBitsEverywhere(
      Function<World, Tensor> program, String what, int... rankCounts) {
    double[] expected;
    try (Parallel.Budget _ = Parallel.limit(1)) {
      expected = parts(program.apply(World.local()));
    }
    assertArrayEquals(expected, parts(program.apply(World.local())), what + " on all threads");
    for (int ranks : SLOW || rankCounts.length == 0 ? new int[] {2, 3, 4, 7} : rankCounts) {
      World.run(
          ranks,
          world -> assertArrayEquals(expected, parts(program.apply(world)), what + " on " + ranks));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT64, plus-times",
    "FLOAT32, plus-times",
    "COMPLEX128, plus-times",
    "FLOAT32, min-plus",
    "FLOAT64, log-sum"
  })
  void everyKindOfProduct(DType dtype, String semiring) {
    Semiring ring = semiring.equals(LOG_SUM.name()) ? LOG_SUM : Semiring.named(semiring);
    for (Case einsum : CASES) {
      List<NdArray> arrays = operands(einsum, dtype);
      Function<World, Tensor> program =
          world ->
              on(
                      world,
                      einsum,
                      arrays,
                      ring,
                      new SplittableRandom(
                          einsum.hashCode() + 31L * world.size() + dtype.byteSize()))
                  .evaluate();
      enable();
      // A quick run gives each case one rank count, which changes with the type and the semiring.
      int turn = CASES.indexOf(einsum) + dtype.byteSize() / 4 + semiring.length();
      assertSameBitsEverywhere(program, einsum.toString(), new int[] {2, 3, 4, 7}[turn % 4]);
      double[] reproducible = parts(program.apply(World.local()));
      disable();
      double[] ordinary = parts(program.apply(World.local()));
      double largest =
          Arrays.stream(ordinary).map(Math::abs).filter(Double::isFinite).max().orElseThrow();
      assertArrayEquals(
          ordinary,
          reproducible,
          largest * (dtype == DType.FLOAT32 ? 1e-4 : 1e-12),
          einsum.toString());
    }
  }

  /** Large enough for threads and several blocks, and repeated while the JIT compiles it. */
  @Test
  void aLargeProductIsTheNaiveLoopInBlocksOf256Terms() {
    int m = 590;
    int k = 300;
    int n = 43;
    SplittableRandom random = new SplittableRandom(1);
    NdArray a = values(random, new long[] {m, k}, DType.FLOAT64, 1);
    NdArray b = values(random, new long[] {k, n}, DType.FLOAT64, 1);
    double[] x = a.toDoubleArray();
    double[] y = b.toDoubleArray();
    double[] expected = new double[m * n];
    for (int at = 0; at < expected.length; at++) {
      for (int first = 0; first < k; first += 256) {
        double sum = 0;
        for (int p = first; p < Math.min(k, first + 256); p++) {
          double left = x[at / n * k + p];
          double right = y[p * n + at % n];
          sum = Registers.FUSED ? Math.fma(left, right, sum) : sum + left * right;
        }
        expected[at] += sum;
      }
    }
    World world = World.local();
    for (int repeat = 0; repeat < 20; repeat++) {
      assertArrayEquals(expected, parts(world.of(a).matmul(world.of(b))));
    }
    assertSameBitsEverywhere(w -> w.split(1).of(a).matmul(w.split(0).of(b)), "matmul");
  }

  @Test
  void masksAddendsAndMixedTypes() {
    SplittableRandom seed = new SplittableRandom(2);
    NdArray a = values(seed, new long[] {9, 4200}, DType.FLOAT32, 1);
    NdArray b = values(seed, new long[] {4200, 8}, DType.COMPLEX128, 1);
    NdArray c = values(seed, new long[] {9, 8}, DType.FLOAT64, 0.5);
    for (boolean sparse : new boolean[] {false, true}) {
      Function<World, Tensor> program =
          world -> {
            SplittableRandom random = new SplittableRandom(world.size());
            Tensor addend = Spreads.random(world, c, random);
            return Einsum.of(
                    "ik,kj->ij", Spreads.random(world, a, random), Spreads.random(world, b, random))
                .mask(sparse ? addend.toSparse() : addend)
                .plus(0.3, addend)
                .evaluate();
          };
      enable();
      assertSameBitsEverywhere(program, "masked", sparse ? 3 : 4);
      Tensor reproducible = program.apply(World.local());
      disable();
      Comparisons.assertClose(reproducible, program.apply(World.local()), 1e-10, 1e-9);
    }
  }

  @Test
  void aTightBudgetWorksInPanelsOfTheResult() {
    SplittableRandom random = new SplittableRandom(3);
    NdArray a = values(random, new long[] {40, 900}, DType.FLOAT64, 1);
    NdArray b = values(random, new long[] {900, 40}, DType.FLOAT64, 1);
    double[] expected = parts(World.local().of(a).matmul(World.local().of(b)));
    World.run(
        4,
        world -> {
          Einsum product = Einsum.of("ik,kj->ij", world.split(0).of(a), world.split(0).of(b));
          Einsum tight = product.memory(product.plan().peakBytesPerRank() * 2 / 3);
          assertTrue(tight.plan().toString().contains("rounds over"), tight.plan().toString());
          assertArrayEquals(expected, parts(tight.evaluate()));
        });
  }

  @Test
  void aLongSumIsSharedAndNotGathered() {
    World.run(
        4,
        world -> {
          Tensor tall = world.split(0).ones(DType.FLOAT64, 1 << 16, 4);
          String plan = Einsum.of("ki,kj->ij", tall, tall).plan().toString();
          assertTrue(plan.contains("reproducible") && plan.contains("cut k in 4"), plan);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWholeConjugateGradientSolve(boolean sparse) {
    int n = 150;
    SplittableRandom random = new SplittableRandom(4);
    Tensor half = World.local().of(values(random, new long[] {n, n}, DType.FLOAT64, 0.05));
    NdArray matrix = half.matmul(half.transpose()).add(World.local().eye(n).mul(200)).local();
    NdArray right = values(random, new long[] {n}, DType.FLOAT64, 1);
    assertSameBitsEverywhere(
        world -> {
          SplittableRandom spread = new SplittableRandom(world.size());
          Tensor a = Spreads.random(world, matrix, spread);
          Krylov.Solution solution =
              Krylov.cg(
                  sparse ? a.toSparse() : a, Spreads.random(world, right, spread), 1e-12, 500);
          assertTrue(solution.converged());
          return solution.x();
        },
        "cg");
  }

  @Test
  void theOtherIterativeMethods() {
    SplittableRandom random = new SplittableRandom(5);
    Tensor half = World.local().of(values(random, new long[] {40, 40}, DType.FLOAT64, 0.2));
    NdArray matrix = half.matmul(half.transpose()).add(World.local().eye(40)).local();
    assertSameBitsEverywhere(
        world -> {
          Tensor a = Spreads.random(world, matrix, new SplittableRandom(world.size())).toSparse();
          Tensor b = world.arange(40);
          SolverOption m = SolverOption.preconditioner(Krylov.jacobi(a));
          return Shapes.concat(
              0,
              Krylov.minres(a, b, 0, 6, m).x(),
              Krylov.gmres(a, b, 0, 6, m).x(),
              Krylov.bicgstab(a, b, 0, 3).x(),
              Krylov.lsqr(a, b, 0, 3).x(),
              Krylov.eigsh(a, 1, Krylov.Which.LARGEST, 0, 6).vectors().reshape(-1),
              Krylov.lobpcg(a, 2, Krylov.Which.LARGEST, 0, 2).vectors().reshape(-1));
        },
        "iterative methods");
  }
}
