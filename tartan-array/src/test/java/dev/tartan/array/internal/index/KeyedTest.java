package dev.tartan.array.internal.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyedTest {
  static Stream<Named<ToLongFunction<SplittableRandom>>> keys() {
    return Stream.of(
        Named.of("any", SplittableRandom::nextLong),
        Named.of("constant", _ -> 7),
        Named.of("few", random -> random.nextInt(-2, 3)),
        Named.of("extremes", random -> Long.MAX_VALUE + random.nextInt(-1, 3)),
        Named.of("skewed", random -> random.nextLong() >> random.nextInt(64)),
        Named.of("mostly one", random -> random.nextInt(50) == 0 ? random.nextLong() : 1),
        Named.of("doubles", random -> Double.doubleToLongBits(random.nextGaussian())));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void sortsStably(ToLongFunction<SplittableRandom> source) {
    for (int size : new int[] {0, 1, 2, 24, 25, 1000, 9000, 150_000}) {
      long[] keys = draw(source, size);
      long[] sorted = Arrays.stream(keys).sorted().toArray();
      long[] order = stableOrder(keys);
      for (int threads = 1; threads <= 2; threads++) {
        try (Parallel.Budget _ = Parallel.limit(threads)) {
          Keyed plain = new Keyed(array(keys), null);
          plain.sort();
          assertArrayEquals(sorted, plain.keys().toLongArray());
          Keyed tagged = Keyed.numbered(array(keys), 0);
          tagged.sort();
          assertArrayEquals(order, tagged.tagsOrKeys().toLongArray());
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("keys")
  void mergesRunsStably(ToLongFunction<SplittableRandom> source) {
    long[] cuts = {0, 70_000, 140_000, 140_000, 140_001, 140_500};
    long[] keys = draw(source, 140_500);
    for (int run = 1; run < cuts.length; run++) {
      Arrays.sort(keys, (int) cuts[run - 1], (int) cuts[run]);
    }
    Keyed runs = Keyed.numbered(array(keys), 0);
    Keyed merged = runs.merged(cuts, runs.map(Strided::copy));
    assertArrayEquals(stableOrder(keys), merged.tagsOrKeys().toLongArray());
    assertArrayEquals(Arrays.stream(keys).sorted().toArray(), merged.keys().toLongArray());
  }

  @ParameterizedTest
  @MethodSource("keys")
  void findsTheLeastKeys(ToLongFunction<SplittableRandom> source) {
    long[] keys = draw(source, 5000);
    for (int k : new int[] {0, 1, 7, 2000, 5000}) {
      assertArrayEquals(
          Arrays.copyOf(stableOrder(keys), k), KeySearch.least(array(keys), k).toLongArray());
    }
  }

  @ParameterizedTest
  @MethodSource("keys")
  void countsKeysBelowAQuery(ToLongFunction<SplittableRandom> source) {
    long[] queries = draw(source, 60);
    for (int size = 0; size < 40; size++) {
      long[] sorted = Arrays.stream(queries).limit(size).sorted().toArray();
      for (boolean orEqual : new boolean[] {false, true}) {
        long[] expected =
            Arrays.stream(queries)
                .map(q -> Arrays.stream(sorted).filter(x -> orEqual ? x <= q : x < q).count())
                .toArray();
        assertArrayEquals(
            expected, KeySearch.countBelow(array(sorted), array(queries), orEqual).toLongArray());
      }
    }
  }

  @Test
  void putsEveryNanLast() {
    double negativeNan = Double.longBitsToDouble(0xFFF8000000000000L);
    double[] values = {0.0, negativeNan, -0.0, Double.POSITIVE_INFINITY, -1, Double.NaN, -1e-320};
    Keyed keyed = new Keyed(SortKeys.reversible(Strided.of(NdArray.of(values)), false), null);
    keyed.sort();
    Arrays.sort(values);
    assertArrayEquals(values, SortKeys.decode(keyed.keys(), DType.FLOAT64, false).toDoubleArray());
  }

  private static long[] draw(ToLongFunction<SplittableRandom> source, int size) {
    SplittableRandom random = new SplittableRandom(size);
    return LongStream.generate(() -> source.applyAsLong(random)).limit(size).toArray();
  }

  private static long[] stableOrder(long[] keys) {
    return LongStream.range(0, keys.length)
        .boxed()
        .sorted(Comparator.comparingLong(i -> keys[i.intValue()]))
        .mapToLong(Long::longValue)
        .toArray();
  }

  private static Strided array(long[] values) {
    return Strided.of(NdArray.of(values));
  }
}
