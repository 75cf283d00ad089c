package dev.tartan.linalg.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.comm.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds every routine to the ratios of LAPACK's own tests, on hard matrices. */
class EnginesTest {
  private static final double EPSILON = 0x1p-52;

  /** LAPACK's threshold for a residual over its scale, order and rounding error. */
  private static final double THRESHOLD = 30;

  private interface Check {
    void on(Runner runner, int order, SplittableRandom random);
  }

  /** Several ranks get narrow blocks. One rank also runs the small loops and plain LAPACK. */
  private static void sweep(int ranks, Check check) {
    Communicator.run(
        ranks,
        comm -> {
          for (boolean complex : new boolean[] {false, true}) {
            SplittableRandom random = new SplittableRandom(ranks);
            check.on(new Runner(comm, 4, complex), complex ? 14 : 31, random);
            if (ranks == 1) {
              for (int order : new int[] {1, 2, 3, 5, 8, 16, 19}) {
                check.on(new Runner(comm, 0, complex), order, random);
              }
              check.on(new Runner(comm, 40, complex), complex ? 45 : 85, random);
            } else if (complex == (ranks % 2 == 0)) {
              check.on(new Runner(comm, 2, complex), 3, random);
            }
          }
        });
  }

  private static void assertSmall(String what, Naive residual, double scale) {
    double ratio = residual.norm() / Math.max(Double.MIN_NORMAL, scale * EPSILON);
    assertTrue(
        ratio < THRESHOLD, what + " of " + residual.rows + " x " + residual.columns + ": " + ratio);
  }

  private static void assertRebuilds(Naive a, Naive product) {
    assertSmall("residual", a.minus(product), a.norm() * Math.max(a.rows, a.columns));
  }

  private static void assertOrthonormal(Naive q) {
    assertSmall("orthogonality", q.adjoint().times(q).minus(Naive.identity(q.columns)), q.rows);
  }

  private static void assertSolves(Naive a, Naive x, Naive b) {
    assertSmall("solution", a.times(x).minus(b), a.norm() * x.norm());
  }

  /** Graded, clustered, repeated, rank-deficient and zero. */
  private static List<double[]> spectra(int n) {
    return Stream.<IntToDoubleFunction>of(
            i -> Math.pow(1e-15, (double) i / n),
            i -> 1 + (n - i) * 1e-14,
            i -> i < n / 2 ? 2 : 1,
            i -> i < n / 3 ? n - i : 0,
            _ -> 0)
        .map(value -> IntStream.range(0, n).mapToDouble(value).toArray())
        .toList();
  }

  private static Naive withValues(
      SplittableRandom random, int rows, double[] values, boolean complex) {
    Naive middle = Naive.real(rows, values.length, (i, j) -> i == j ? values[j] : 0);
    return Naive.unitary(random, rows, complex)
        .times(middle)
        .times(Naive.unitary(random, values.length, complex));
  }

  private static Naive hermitian(SplittableRandom random, double[] values, boolean complex) {
    Naive q = Naive.unitary(random, values.length, complex);
    return q.times(Naive.diagonal(values)).times(q.adjoint());
  }

  private static Naive definite(SplittableRandom random, int n, double condition, boolean complex) {
    return hermitian(
        random,
        IntStream.range(0, n).mapToDouble(i -> Math.pow(condition, (double) -i / n)).toArray(),
        complex);
  }

  /** Partial pivoting doubles its last column in every step. */
  private static Naive worstCase(int n) {
    return Naive.real(
        n, n, (i, j) -> j == n - 1 ? 1 + 0.5 * Math.sin(i) : i == j ? 1 : i > j ? -1 : 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void cholesky(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          Naive a = definite(random, n, 1e12, runner.complex());
          Naive l =
              runner
                  .run(new Routine.Cholesky("cholesky"), a.weighted((i, j) -> i < j ? 1e9 : 1))
                  .getFirst();
          assertEquals(0, l.minus(l.triangle(true, false)).norm());
          assertRebuilds(a, l.times(l.adjoint()));
          for (int sides : new int[] {1, 6}) {
            Naive b = Naive.random(random, n, sides, runner.complex());
            assertSolves(a, runner.run(new Routine.CholeskySolve("choSolve"), l, b).getFirst(), b);
          }
          Naive spoiled = a.weighted((i, j) -> i == n / 2 && j == i ? -1 : 1);
          assertRefused(
              "leading " + (n / 2 + 1) + " x",
              () -> runner.run(new Routine.Cholesky("cholesky"), spoiled));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void lu(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          Naive a = Naive.random(random, n, n, runner.complex());
          for (Naive singular :
              List.of(withValues(random, n, spectra(n).get(3), runner.complex()), a.scaled(0))) {
            var _ = checkedLu(runner, singular);
          }
          List<Naive> lu = checkedLu(runner, a);
          for (boolean adjoint : new boolean[] {false, true}) {
            Naive b = Naive.random(random, n, adjoint ? 2 : 7, runner.complex());
            Naive x =
                runner
                    .run(new Routine.LuSolve("luSolve", adjoint), lu.get(0), lu.get(1), b)
                    .getFirst();
            assertSolves(adjoint ? a.adjoint() : a, x, b);
          }
          assertRefused(
              "no row",
              () ->
                  runner.run(
                      new Routine.LuSolve("luSolve", false), a, Naive.real(n, 1, (_, _) -> n), a));
        });
  }

  private static List<Naive> checkedLu(Runner runner, Naive a) {
    List<Naive> lu = runner.run(new Routine.LuFactor("luFactor"), a);
    int[] order = IntStream.range(0, a.rows).toArray();
    for (int i = 0; i < a.rows; i++) {
      int other = (int) lu.get(1).re[i];
      int kept = order[i];
      order[i] = order[other];
      order[other] = kept;
    }
    Naive l = lu.get(0).triangle(true, true);
    assertTrue(Arrays.stream(l.re).allMatch(x -> Math.abs(x) <= 1.5));
    assertRebuilds(
        Naive.real(a.rows, a.rows, (i, j) -> order[i] == j ? 1 : 0).times(a),
        l.times(lu.get(0).triangle(false, false)));
    return lu;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void solveAndInverse(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          boolean complex = runner.complex();
          Naive plain = Naive.random(random, n, n, complex);
          Naive graded = plain.weighted((i, j) -> Math.pow(10, 0.5 * (i - j)));
          for (Naive a :
              List.of(
                  plain,
                  graded,
                  worstCase(n),
                  worstCase(n).adjoint(),
                  definite(random, n, 1e13, complex))) {
            Naive b = Naive.random(random, n, 1, complex);
            assertSolves(a, runner.run(new Routine.Solve("solve"), a, b).getFirst(), b);
            assertSolves(
                a, runner.run(new Routine.Inverse("inv"), a).getFirst(), Naive.identity(n));
          }
          Naive twice =
              new Naive(
                  n,
                  n,
                  (i, j) -> plain.re(i, j % Math.max(1, n - 1)),
                  (i, j) -> plain.im(i, j % Math.max(1, n - 1)));
          assertRefused(
              "singular",
              () -> runner.run(new Routine.Inverse("inv"), n == 1 ? plain.scaled(0) : twice));
          assertRefused(
              "NaN",
              () ->
                  runner.run(
                      new Routine.Inverse("inv"),
                      plain.weighted((i, j) -> i + j == 2 * n - 2 ? Double.NaN : 1)));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void determinants(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          // Three reflections have the determinant -1, and a factor i in one row turns it.
          Naive turn =
              new Naive(
                  n,
                  n,
                  (i, j) -> i == j && (i > 0 || !runner.complex()) ? 2 : 0,
                  (i, j) -> i + j == 0 && runner.complex() ? 2 : 0);
          Naive a = turn.times(Naive.unitary(random, n, runner.complex()));
          List<Naive> parts = runner.run(new Routine.Det("slogdet", true), a);
          assertEquals(-1, runner.complex() ? parts.get(0).im[0] : parts.get(0).re[0], 1e-12);
          assertEquals(n * Math.log(2), parts.get(1).re[0], 1e-12);
          Naive doubling =
              turn.times(Naive.real(n, n, (i, j) -> j == n - 1 || i == j ? 1 : i > j ? -1 : 0));
          Naive det = runner.run(new Routine.Det("det", false), doubling).getFirst();
          assertEquals(
              1, (runner.complex() ? det.im[0] : det.re[0]) / Math.pow(2, 2 * n - 1), 1e-12);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void triangles(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          Naive a = Naive.random(random, n, n, runner.complex());
          for (int options = 0; options < 8; options++) {
            var routine =
                new Routine.TriangularSolve(
                    "solveTriangular", options % 2 == 0, options % 3 == 0, options / 2 % 2 == 0);
            Naive t = a.triangle(routine.lower(), routine.unit());
            Naive b = Naive.random(random, n, options < 4 ? 2 : 7, runner.complex());
            assertSolves(
                routine.adjoint() ? t.adjoint() : t, runner.run(routine, a, b).getFirst(), b);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void qr(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          boolean complex = runner.complex();
          for (Naive a :
              List.of(
                  Naive.random(random, n, n, complex)
                      .weighted((_, j) -> j % 2 == 0 ? 1e200 : 1e-200),
                  withValues(random, n + 3, spectra(n).get(0), complex),
                  withValues(random, n + 3, spectra(n).get(3), complex).adjoint())) {
            List<Naive> factors = runner.run(new Routine.Qr("qr", true), a);
            Naive r = factors.get(0);
            assertOrthonormal(factors.get(1));
            assertRebuilds(a, factors.get(1).times(r));
            assertEquals(0, r.minus(r.triangle(false, false)).norm());
            assertTrue(
                IntStream.range(0, r.rows).allMatch(i -> r.re(i, i) >= 0 && r.im(i, i) == 0));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void eigh(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          List<Naive> matrices = new ArrayList<>();
          spectra(n).forEach(values -> matrices.add(hermitian(random, values, runner.complex())));
          // Wilkinson's matrices of order 7, glued: their eigenvalues come in tight clusters.
          matrices.add(
              Naive.real(
                  n,
                  n,
                  (i, j) ->
                      i == j
                          ? Math.abs(i % 7 - 3)
                          : Math.abs(i - j) > 1 ? 0 : Math.max(i, j) % 7 == 0 ? 1e-9 : 1));
          Naive any = Naive.random(random, n, n, runner.complex());
          Naive a = any.minus(any.adjoint().scaled(-1));
          matrices.add(a.weighted((i, j) -> Math.pow(10, 250 - 1.5 * (i + j))));
          matrices.add(a);
          List<Naive> pairs = List.of();
          for (Naive matrix : matrices) {
            pairs =
                runner.run(
                    new Routine.Eigh("eigh", false, 0, n, true),
                    matrix.weighted((i, j) -> i < j ? 7 : 1));
            assertOrthonormal(pairs.get(1));
            assertRebuilds(
                matrix,
                pairs.get(1).times(Naive.diagonal(pairs.get(0).re)).times(pairs.get(1).adjoint()));
            assertArrayEquals(Arrays.stream(pairs.get(0).re).sorted().toArray(), pairs.get(0).re);
          }
          assertArrayEquals(
              pairs.get(0).re,
              runner.run(new Routine.Eigh("eigvalsh", false, 0, n, false), a).getFirst().re,
              1e-12);
          Naive all =
              new Runner(runner.comm(), 0, runner.complex())
                  .run(new Routine.Eigh("eigh", false, 0, n, true), a)
                  .get(1);
          Naive some = runner.run(new Routine.Eigh("eigh", false, n / 3, n, true), a).get(1);
          assertSmall(
              "subset",
              all.times(Naive.real(n, n - n / 3, (i, j) -> i == j + n / 3 ? 1 : 0)).minus(some),
              1e3 * n);
          Naive b = definite(random, n, 10, runner.complex());
          pairs =
              runner.run(
                  new Routine.Eigh("eigh", true, 0, n, true),
                  a.triangle(true, false),
                  b.triangle(true, false));
          Naive v = pairs.get(1);
          assertSmall("metric", v.adjoint().times(b).times(v).minus(Naive.identity(n)), 10.0 * n);
          assertSmall(
              "pairs",
              a.times(v).minus(b.times(v).times(Naive.diagonal(pairs.get(0).re))),
              a.norm() * v.norm() * n);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void svd(int ranks) {
    sweep(
        ranks,
        (runner, n, random) -> {
          List<Naive> matrices = new ArrayList<>();
          spectra(n)
              .forEach(
                  values ->
                      matrices.add(
                          withValues(random, n + matrices.size(), values, runner.complex())));
          matrices.add(Naive.real(n, n, (i, j) -> j == i + 1 || (i == j && i % 5 > 0) ? 1 : 0));
          Naive a = Naive.random(random, n, n, runner.complex());
          matrices.add(a.weighted((i, j) -> Math.pow(10, -100 - 1.2 * (i + j))));
          matrices.add(a);
          List<Naive> svd = List.of();
          for (Naive matrix : matrices) {
            svd = runner.run(new Routine.Svd("svd", n, true, false), matrix);
            assertOrthonormal(svd.get(1));
            assertOrthonormal(svd.get(2).adjoint());
            assertRebuilds(
                matrix, svd.get(1).times(Naive.diagonal(svd.get(0).re)).times(svd.get(2)));
            double[] s = svd.get(0).re;
            assertTrue(s[n - 1] >= 0 && IntStream.range(1, n).allMatch(i -> s[i] <= s[i - 1]));
          }
          assertArrayEquals(
              svd.get(0).re,
              runner.run(new Routine.Svd("svdvals", n, false, false), a).getFirst().re,
              1e-12);
          Routine.Svd leading = new Routine.Svd("svd", (n + 1) / 2, true, true);
          Naive alone = new Runner(runner.comm(), n, runner.complex()).run(leading, a).get(2);
          assertSmall("signs", alone.minus(runner.run(leading, a).get(2)), 1e3 * n);
        });
  }

  @Test
  void anIndefiniteMatrixWhoseFactorOverflowsIsRefused() {
    Naive a = Naive.real(3, 3, (i, j) -> i == j ? 1e-300 : i - j == 2 ? 1e300 : 0);
    assertRefused(
        "leading 3 x 3",
        () -> new Runner(Communicator.local(), 0, false).run(new Routine.Cholesky("cholesky"), a));
  }

  @Test
  void generalEigenpairs() {
    for (boolean complex : new boolean[] {false, true}) {
      Naive a = Naive.random(new SplittableRandom(1), 12, 12, complex);
      List<Naive> pairs =
          new Runner(Communicator.local(), 0, complex).run(new Routine.Eig("eig", true), a);
      Naive values =
          new Naive(
              12,
              12,
              (i, j) -> i == j ? pairs.get(0).re[i] : 0,
              (i, j) -> i == j ? pairs.get(0).im[i] : 0);
      assertTrue(pairs.get(1).norm() >= 1);
      assertRebuilds(a.times(pairs.get(1)), pairs.get(1).times(values));
    }
  }

  private static void assertRefused(String cause, Runnable call) {
    String message = assertThrows(IllegalArgumentException.class, call::run).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
