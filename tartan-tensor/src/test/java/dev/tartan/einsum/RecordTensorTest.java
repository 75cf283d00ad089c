package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.Gradients;
import dev.tartan.RecordTensor;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.RecordMonoid;
import dev.tartan.array.RecordSemiring;
import dev.tartan.array.internal.Axes;
import dev.tartan.fixtures.Spreads;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordTensorTest {
  private record Paths(double distance, long count) {}

  private record Every(double d, float f, long l, int i, short s, byte b, boolean z) {}

  private static final Paths NONE = new Paths(Double.POSITIVE_INFINITY, 0);
  private static final RecordSemiring<Paths> SHORTEST = shortest(new Object());
  private static final List<String> SPECS =
      List.of(
          "ik,kj->ij",
          "ik,k->i",
          "k,kj->j",
          "ij,ij->",
          "ij->j",
          "ij->ji",
          "ii->i",
          "i,j->ij",
          "lik,lkj->lij",
          "ij,jk,ki->",
          "ij,ik,jk->ij",
          "ijk,jl,kl->il",
          "ij,kl->ik",
          "ij,j->ii",
          "ij,jk,kl->li",
          "ij,ij->ij",
          ",i->i");

  /** A semiring whose operator holds on to an object. */
  private static RecordSemiring<Paths> shortest(Object captured) {
    return RecordSemiring.of(
        "shortest",
        NONE,
        (x, y) ->
            x.distance < y.distance
                ? x
                : y.distance < x.distance ? y : new Paths(x.distance, x.count + y.count),
        new Paths(0, 1),
        (x, y) -> captured == null ? x : new Paths(x.distance + y.distance, x.count * y.count));
  }

  private static Paths[] draw(SplittableRandom random, long[] shape) {
    double density = random.nextDouble(0.2, 1);
    Paths[] values = new Paths[(int) Axes.size(shape)];
    Arrays.setAll(
        values,
        _ ->
            random.nextDouble() < density
                ? new Paths(random.nextInt(3), random.nextInt(1, 4))
                : NONE);
    return values;
  }

  private static RecordTensor<Paths> place(
      World world, Paths[] values, long[] shape, SplittableRandom random) {
    NdArray distances =
        NdArray.of(Arrays.stream(values).mapToDouble(Paths::distance).toArray()).reshape(shape);
    NdArray counts =
        NdArray.of(Arrays.stream(values).mapToLong(Paths::count).toArray()).reshape(shape);
    RecordTensor<Paths> dense =
        RecordTensor.of(
            Paths.class,
            Spreads.random(world, distances, random),
            Spreads.random(world, counts, random));
    return shape.length > 0 && random.nextBoolean() ? dense.toSparse(NONE) : dense;
  }

  private static Paths[] gather(RecordTensor<Paths> tensor) {
    double[] distances = Spreads.gather(tensor.field("distance")).toDoubleArray();
    long[] counts = Spreads.gather(tensor.field("count")).toLongArray();
    return IntStream.range(0, counts.length)
        .mapToObj(i -> new Paths(distances[i], counts[i]))
        .toArray(Paths[]::new);
  }

  private static long[] shape(String term, long[] extents) {
    return term.chars().mapToLong(c -> extents[c - 'i']).toArray();
  }

  private static int flat(String term, long[] extents, int[] at) {
    return term.chars().reduce(0, (before, c) -> before * (int) extents[c - 'i'] + at[c - 'i']);
  }

  private static Paths[] naive(String spec, long[] extents, List<Paths[]> factors) {
    String[] terms = spec.split(",|->", -1);
    String output = terms[factors.size()];
    Paths[] sums = new Paths[(int) Axes.size(shape(output, extents))];
    Arrays.fill(sums, NONE);
    long[] space =
        IntStream.range(0, 4).mapToLong(i -> spec.indexOf('i' + i) < 0 ? 1 : extents[i]).toArray();
    for (long point = 0; point < Axes.size(space); point++) {
      int[] at = new int[4];
      long rest = point;
      for (int i = 0; i < 4; rest /= space[i++]) {
        at[i] = (int) (rest % space[i]);
      }
      Paths product =
          IntStream.range(0, factors.size())
              .mapToObj(f -> factors.get(f)[flat(terms[f], extents, at)])
              .reduce(SHORTEST.multiply().operator())
              .orElseThrow();
      int target = flat(output, extents, at);
      sums[target] = SHORTEST.add().operator().apply(sums[target], product);
    }
    return sums;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static void checkEinsum(World world, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String spec = SPECS.get((int) (seed % SPECS.size()));
    long[] extents = random.longs(4, seed % 7 == 0 ? 0 : 1, 7).toArray();
    List<Paths[]> factors = new ArrayList<>();
    List<RecordTensor<Paths>> tensors = new ArrayList<>();
    for (String term : spec.substring(0, spec.indexOf('-')).split(",", -1)) {
      factors.add(draw(random, shape(term, extents)));
      tensors.add(place(world, factors.getLast(), shape(term, extents), random));
    }
    RecordTensor<Paths>[] others = tensors.stream().skip(1).toArray(RecordTensor[]::new);
    assertArrayEquals(
        naive(spec, extents, factors),
        gather(RecordTensor.einsum(spec, SHORTEST, tensors.getFirst(), others)),
        "seed " + seed + ": " + spec + " of " + tensors);
  }

  private static void checkElementwise(World world, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long[] extents = random.longs(4, 1, 7).toArray();
    long[] shape = shape("ij", extents);
    Paths[] x = draw(random, shape);
    long[] otherShape = random.nextBoolean() ? shape : shape("j", extents);
    Paths[] y = draw(random, otherShape);
    RecordTensor<Paths> left = place(world, x, shape, random);
    RecordTensor<Paths> right = place(world, y, otherShape, random);
    BinaryOperator<Paths> mix =
        (p, q) -> new Paths(Math.min(p.distance, q.distance + 1), 3 * p.count - q.count + 1);
    RecordTensor<Paths> zipped = left.zip(Paths.class, right, mix);
    assertEquals(left.isSparse() && right.isSparse(), zipped.isSparse());
    assertArrayEquals(
        IntStream.range(0, x.length).mapToObj(i -> mix.apply(x[i], y[i % y.length])).toArray(),
        gather(zipped));
    assertArrayEquals(
        Arrays.stream(x).map(p -> mix.apply(p, p)).toArray(),
        gather(left.map(Paths.class, p -> mix.apply(p, p))));
    assertArrayEquals(
        naive("ij->i", extents, List.<Paths[]>of(x)), gather(left.reduce(SHORTEST.add(), -1)));
    assertEquals(naive("ij->", extents, List.<Paths[]>of(x))[0], left.reduce(SHORTEST.add()).get());
    assertEquals(x[x.length - 1], left.get(-1, -1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void agreesWithNaiveLoops(int ranks) {
    int cases = SPECS.size() * (System.getenv("TARTAN_SLOW_TESTS") == null ? 1 : 8);
    World.run(
        ranks,
        world -> {
          LongStream.range(0, cases).forEach(i -> checkEinsum(world, 1000L * ranks + i));
          LongStream.range(0, cases / 4).forEach(i -> checkElementwise(world, 1000L * ranks + i));
        });
  }

  /** Large enough for threads, and for the planner to cut the summed index. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void longSums(int ranks) {
    long[] extents = {5, 4, 3000, 1};
    World.run(
        ranks,
        world -> {
          for (int seed = 0; seed < 4; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<Paths[]> factors =
                List.of(draw(random, shape("ki", extents)), draw(random, shape("kj", extents)));
            RecordTensor<Paths> a =
                place(world, factors.get(0), shape("ki", extents), random)
                    .mapFields(field -> field.resplit(0));
            RecordTensor<Paths> b =
                place(world, factors.get(1), shape("kj", extents), random)
                    .mapFields(field -> field.resplit(0));
            assertArrayEquals(
                naive("ki,kj->ij", extents, factors),
                gather(RecordTensor.einsum("ki,kj->ij", SHORTEST, a, b)));
          }
        });
  }

  @Test
  void everyPrimitiveType() {
    Tensor counting = World.local().arange(3);
    RecordTensor<Every> every =
        RecordTensor.of(Paths.class, counting, counting)
            .map(
                Every.class,
                p ->
                    new Every(
                        p.distance / 4,
                        0.1f,
                        Long.MAX_VALUE - p.count,
                        -7,
                        (short) -300,
                        (byte) -3,
                        p.count == 1));
    assertEquals(
        new Every(0.25, 0.1f, Long.MAX_VALUE - 1, -7, (short) -300, (byte) -3, true), every.get(1));
    assertFalse(every.get(2).z);
    assertEquals(DType.INT16, every.field("s").dtype());
  }

  @Test
  void sparseFieldsStoreTheUnionOfTheirEntries() {
    World world = World.local();
    RecordTensor<Paths> x =
        RecordTensor.of(
            Paths.class,
            world.of(new double[] {2, 0, 0}).toSparse().withFill(NONE.distance),
            world.of(new long[] {0, 5, 0}).toSparse());
    assertEquals(NONE, x.fill());
    assertEquals(2, Sparse.nnz(x.field("count")));
    assertArrayEquals(new Paths[] {new Paths(2, 0), new Paths(NONE.distance, 5), NONE}, gather(x));
    assertEquals(
        1,
        Sparse.nnz(x.map(Paths.class, p -> p.count == 0 ? NONE : p).toSparse(NONE).field("count")));
  }

  @Test
  void insideCompiled() {
    World.run(
        2,
        world -> {
          Compiled twoHops =
              Compiled.of(
                  in -> {
                    RecordTensor<Paths> edges =
                        RecordTensor.of(Paths.class, in.getFirst(), world.full(DType.INT64, 1));
                    return RecordTensor.einsum("ik,kj->ij", SHORTEST, edges, edges).fields();
                  });
          for (int length = 1; length <= 2; length++) {
            List<Tensor> fields = twoHops.apply(List.of(world.full(DType.FLOAT64, length, 3, 3)));
            assertEquals(
                new Paths(2 * length, 3),
                RecordTensor.of(Paths.class, fields.get(0), fields.get(1)).get(2, 1));
          }
        });
  }

  @Test
  void aFunctionThatThrowsOnOneRankThrowsOnAll() {
    World.run(
        3,
        world -> {
          Tensor counting = world.split(0).arange(9);
          RecordTensor<Paths> x = RecordTensor.of(Paths.class, counting, counting);
          BinaryOperator<Paths> fails = (p, q) -> new Paths(0, 1 / (q.count - 8));
          assertThrows(RuntimeException.class, () -> x.zip(Paths.class, x, fails));
          assertThrows(RuntimeException.class, () -> x.reduce(RecordMonoid.of(NONE, fails)));
          assertEquals(new Paths(0, 0), x.reduce(SHORTEST.add()).get());
        });
  }

  @Test
  void refusals() {
    record Named(String name) {}
    Tensor x = World.local().of(new double[] {1, 0});
    Tensor n = World.local().arange(2);
    RecordTensor<Paths> zeroFilled = RecordTensor.of(Paths.class, x.toSparse(), n.toSparse());
    assertRefused("Named.name is a String", () -> RecordTensor.of(Named.class, x));
    assertRefused("but got 1 tensors", () -> RecordTensor.of(Paths.class, x));
    assertRefused("Paths.count is", () -> RecordTensor.of(Paths.class, x, x));
    assertRefused("all dense or all sparse", () -> RecordTensor.of(Paths.class, x, n.toSparse()));
    assertRefused("no field 'length'", () -> zeroFilled.field("length"));
    assertRefused("the zero of shortest", () -> RecordTensor.einsum("i->", SHORTEST, zeroFilled));
    assertRefused("toDense", () -> zeroFilled.toSparse(NONE));
    Function<List<Tensor>, Tensor> loss =
        in -> RecordTensor.of(Paths.class, in.getFirst(), n).field("distance").sum();
    assertThrows(RuntimeException.class, () -> Gradients.of(loss, List.of(x)).gradients());
  }

  private static void assertRefused(String cause, Runnable call) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, call::run).getMessage());
    assertTrue(message.contains(cause), message);
  }

  @Test
  void aDroppedSemiringIsCollected() {
    WeakReference<Object> captured = usedOnce();
    for (int attempt = 0; attempt < 5 && !captured.refersTo(null); attempt++) {
      System.gc();
    }
    assertTrue(captured.refersTo(null));
  }

  private static WeakReference<Object> usedOnce() {
    Object captured = new Object();
    Tensor counting = World.local().arange(4);
    RecordTensor<Paths> x = RecordTensor.of(Paths.class, counting, counting.add(1));
    assertEquals(new Paths(0, 1), RecordTensor.einsum("i,i->", shortest(captured), x, x).get());
    return new WeakReference<>(captured);
  }
}
