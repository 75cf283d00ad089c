package dev.tartan.einsum;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.Einsum;
import dev.tartan.Gradients;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outputs that repeat an index, or have one that no operand has. */
class SpreadOutputTest {
  private static final List<String> SPECS =
      List.of(
          "i->ii",
          "i->ij",
          "i->jij",
          "->ii",
          "ij->jiji",
          "ii->ii",
          "ij,j->ii",
          "ik,kj->ijl",
          "i,i->j",
          "i,j->iij",
          "ij->kiik",
          "i->iii");

  /** Adds up every combination of indices. */
  private static double[] naive(String spec, long[] extents, List<Sample> factors, NaiveRing ring) {
    String[] terms = spec.split(",|->", -1);
    String output = terms[factors.size()];
    long[] shape = shape(output, extents);
    double[] sums = new double[(int) Axes.size(shape)];
    Arrays.fill(sums, ring.zero());
    String used =
        spec.chars()
            .filter(Character::isLetter)
            .distinct()
            .mapToObj(Character::toString)
            .collect(joining());
    long[] space = shape(used, extents);
    for (long point = 0; point < Axes.size(space); point++) {
      int[] at = new int[extents.length];
      long rest = point;
      for (int i = 0; i < space.length; rest /= space[i++]) {
        at[used.charAt(i) - 'i'] = (int) (rest % space[i]);
      }
      double product =
          IntStream.range(0, factors.size())
              .mapToDouble(
                  f ->
                      ring.read(
                          factors.get(f).at(terms[f].chars().map(c -> at[c - 'i']).toArray())))
              .reduce(ring.times())
              .orElseThrow();
      int flat =
          output.chars().reduce(0, (before, c) -> before * (int) extents[c - 'i'] + at[c - 'i']);
      sums[flat] = ring.add().applyAsDouble(sums[flat], product);
    }
    return sums;
  }

  private static long[] shape(String term, long[] extents) {
    return term.chars().mapToLong(c -> extents[c - 'i']).toArray();
  }

  private static void checkOne(World world, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String spec = SPECS.get((int) (seed % SPECS.size()));
    NaiveRing ring = NaiveRing.ALL.get(random.nextInt(NaiveRing.ALL.size()));
    DType dtype = ring.takesOnlyIntegers() ? DType.INT64 : DType.FLOAT64;
    long[] extents = random.longs(4, seed % 11 == 0 ? 0 : 1, 6).toArray();
    String[] sides = spec.split("->", -1);
    Function<String, Sample> sample =
        term ->
            Sample.random(
                random,
                shape(term, extents),
                dtype,
                !term.isEmpty() && random.nextBoolean(),
                ring.zero());
    List<Sample> factors = Arrays.stream(sides[0].split(",", -1)).map(sample).toList();
    double[] expected = naive(spec, extents, factors, ring);
    Einsum einsum =
        Einsum.of(spec, factors.stream().map(f -> f.on(world, random)).toList())
            .over(ring.semiring());
    long[] shape = shape(sides[1], extents);
    if (random.nextBoolean()) {
      Sample mask =
          Sample.random(
              random, shape, DType.FLOAT64, random.nextBoolean(), random.nextInt(4) == 3 ? 1 : 0);
      boolean complement = random.nextBoolean();
      einsum =
          complement
              ? einsum.maskComplement(mask.on(world, random))
              : einsum.mask(mask.on(world, random));
      Arrays.setAll(
          expected, i -> (mask.values()[i] == 0) == complement ? expected[i] : ring.zero());
    }
    if (random.nextBoolean() || sides[1].chars().anyMatch(c -> sides[0].indexOf(c) < 0)) {
      Sample addend = sample.apply(sides[1]);
      einsum = einsum.plus(2, addend.on(world, random));
      Arrays.setAll(
          expected,
          i ->
              ring.add()
                  .applyAsDouble(expected[i], ring.times().applyAsDouble(2, addend.values()[i])));
    }
    List<Distribution> targets = Spreads.of(world.size(), shape);
    einsum =
        switch (random.nextInt(5)) {
          case 0 -> einsum.sparseOutput();
          case 1 -> einsum.denseOutput();
          case 2 -> einsum.distributed(targets.get(random.nextInt(targets.size())));
          default -> einsum;
        };
    Tensor result = einsum.evaluate();
    String what = "seed " + seed + ": " + einsum + " of " + factors;
    assertArrayEquals(shape, result.shape(), what);
    assertEquals(einsum.plan().distribution(), result.distribution(), what);
    assertArrayEquals(expected, Spreads.gather(result).toDoubleArray(), 0, what);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void agreesWithNaiveLoops(int ranks) {
    int cases = System.getenv("TARTAN_SLOW_TESTS") == null ? 24 : 240;
    World.run(
        ranks,
        world -> LongStream.range(0, cases).forEach(i -> checkOne(world, 1000L * ranks + i)));
  }

  @Test
  void sparseResultsCostOnlyTheirEntries() {
    World.run(
        2,
        world -> {
          long n = 1L << 40;
          long[] own = {world.rank() * (n - 1)};
          Tensor v =
              Sparse.fromCoordinates(world, new long[] {n}, new long[][] {own}, new double[] {2});
          Tensor diagonal = Einsum.of("i->ii", v).evaluate();
          assertEquals(2, Sparse.nnz(diagonal));
          Einsum onPattern = Einsum.of("i->ij", v).mask(diagonal).plus(1, diagonal);
          assertTrue(
              onPattern.plan().toString().contains("write i->ij"), onPattern.plan().toString());
          assertEquals(8, onPattern.evaluate().sum().toDouble());
        });
  }

  @Test
  void nanStaysOnTheDiagonal() {
    Tensor v = World.local().of(new double[] {Double.NaN, 2});
    assertArrayEquals(
        new double[] {Double.NaN, 0, 0, 2},
        Einsum.of("i->ii", v).evaluate().local().toDoubleArray());
  }

  @Test
  void compiledAndDifferentiated() {
    World.run(
        3,
        world -> {
          Tensor v = world.of(new double[] {1, 2, 3});
          Tensor c = world.arange(9).reshape(3, 3).astype(DType.FLOAT64);
          Function<List<Tensor>, Tensor> loss =
              in -> {
                Tensor diagonal = Einsum.of("ij,j->ii", in.get(1).add(1), in.get(0)).evaluate();
                return Einsum.of("i->ij", in.get(0)).plus(2, diagonal).evaluate().mul(c).sum();
              };
          // The loss is 2 Σ c_ii (m_ij + 1) v_j + Σ c_ij v_i, where m is c.
          assertEquals(2 * (4 * 32 + 8 * 50) + 90, loss.apply(List.of(v, c)).toDouble());
          assertEquals(
              1146,
              Compiled.of(in -> List.of(loss.apply(in)))
                  .apply(List.of(v, c))
                  .getFirst()
                  .toDouble());
          List<Tensor> slopes = Gradients.of(loss, List.of(v, c.mul(1))).gradients();
          assertArrayEquals(
              new double[] {147, 180, 213}, Spreads.gather(slopes.get(0)).toDoubleArray());
          assertArrayEquals(
              new double[] {0, 0, 0, 8, 16, 24, 16, 32, 48},
              Spreads.gather(slopes.get(1)).toDoubleArray());
        });
  }

  @Test
  void aBroadcastIndexNeedsAnAddendThatFits() {
    Tensor v = World.local().arange(3);
    assertRefused("no addend (plus) to give its extent", Einsum.of("i->ij", v));
    assertRefused("the result has 2 axes", Einsum.of("i->ij", v).plus(1, v));
    assertRefused(
        "the result has shape (3, 3, 3)",
        Einsum.of("i->ijj", v).plus(1, World.local().arange(18).reshape(3, 3, 2)));
  }

  private static void assertRefused(String cause, Einsum einsum) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, einsum::evaluate).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
