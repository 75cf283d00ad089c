package dev.tartan.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.Elementwise;
import dev.tartan.Sorting;
import dev.tartan.Sparse;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Fixture;
import dev.tartan.fixtures.Replay;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortingParityTest {
  private static final List<Fixture> SORTING = Fixture.read("sorting");
  private static final List<Fixture> STATISTICS = Fixture.read("statistics");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void sortsAsNumpy(int ranks) {
    // The order of -0.0 and 0.0 among sorted values is open in NumPy, and fixed here.
    Replay.check(
        ranks,
        SORTING,
        SortingParityTest::sorting,
        fixture -> new Agreement(0, !fixture.name().matches("sort|unique(|Values|Counts)")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void summarisesAsNumpy(int ranks) {
    // NumPy interpolates FLOAT32 in single precision, and Tartan rounds once.
    Replay.check(
        ranks,
        STATISTICS,
        SortingParityTest::statistics,
        fixture -> fixture.name().endsWith("quantile") ? new Agreement(1, true) : Agreement.EXACT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void findsTheNonzerosOfSparseTensors(int ranks) {
    List<Fixture> fixtures = SORTING.stream().filter(f -> f.name().endsWith("onzero")).toList();
    for (double fill : new double[] {0, 1}) {
      Replay.check(
          ranks,
          fixtures,
          (f, arguments) ->
              sorting(f, List.of(Sparse.fromDense((Tensor) arguments.getFirst(), fill))),
          _ -> Agreement.EXACT);
    }
    World.run(
        ranks,
        world -> {
          Tensor explicitZero = Elementwise.floor(world.of(new double[] {0, 2, 0.5, 3}).toSparse());
          assertArrayEquals(new long[] {1, 3}, Sorting.flatNonzero(explicitZero).toLongArray());
        });
  }

  private static List<Tensor> sorting(Fixture f, List<Object> arguments) {
    Tensor x = (Tensor) arguments.getFirst();
    return switch (f.name()) {
      case "sort" -> List.of(Sorting.sort(x, f.integer(1), f.flag(2)));
      case "argsort" -> List.of(Sorting.argsort(x, f.integer(1), f.flag(2)));
      case "topK" -> {
        Sorting.TopK top = Sorting.topK(x, f.integer(1), f.integer(2), f.flag(3));
        yield List.of(top.values(), top.indices());
      }
      case "nonzero" -> Sorting.nonzero(x);
      case "flatNonzero" -> List.of(Sorting.flatNonzero(x));
      case "unique" -> List.of(Sorting.unique(x));
      case "uniqueValues" -> List.of(Sorting.uniqueValues(x));
      case "uniqueCounts" -> {
        Sorting.UniqueCounts unique = Sorting.uniqueCounts(x);
        yield List.of(unique.values(), unique.counts());
      }
      case "uniqueInverse" -> {
        Sorting.UniqueInverse unique = Sorting.uniqueInverse(x);
        yield List.of(unique.values(), unique.inverseIndices());
      }
      case "uniqueAll" -> {
        Sorting.UniqueAll unique = Sorting.uniqueAll(x);
        yield List.of(unique.values(), unique.indices(), unique.inverseIndices(), unique.counts());
      }
      case "searchsorted" ->
          List.of(
              Sorting.searchsorted(
                  x,
                  (Tensor) arguments.get(1),
                  Sorting.Side.valueOf(f.word(2).toUpperCase(Locale.ROOT))));
      default -> throw new AssertionError(f);
    };
  }

  private static List<Tensor> statistics(Fixture f, List<Object> arguments) {
    Tensor x = (Tensor) arguments.getFirst();
    if (f.name().startsWith("histogram")) {
      Statistics.Histogram histogram = histogram(f, x, arguments);
      return List.of(histogram.counts(), histogram.edges());
    }
    return List.of(
        switch (f.name()) {
          case "median" -> Statistics.median(x, f.flag(1), f.ints(2));
          case "nanmedian" -> Statistics.nanmedian(x, f.flag(1), f.ints(2));
          case "quantile" ->
              Statistics.quantile(x, f.number(1).doubleValue(), f.flag(2), f.ints(3));
          case "nanquantile" ->
              Statistics.nanquantile(x, f.number(1).doubleValue(), f.flag(2), f.ints(3));
          case "quantiles" -> Statistics.quantile(x, f.array(1).toDoubleArray(), f.ints(3));
          case "nanquantiles" -> Statistics.nanquantile(x, f.array(1).toDoubleArray(), f.ints(3));
          case "bincount" -> Statistics.bincount(x, f.integer(1));
          case "bincountWeights" -> Statistics.bincount(x, (Tensor) arguments.get(1), f.integer(2));
          default -> throw new AssertionError(f);
        });
  }

  private static Statistics.Histogram histogram(Fixture f, Tensor x, List<Object> arguments) {
    return switch (f.name()) {
      case "histogram" -> Statistics.histogram(x, f.integer(1));
      case "histogramRange" ->
          Statistics.histogram(
              x, f.integer(1), f.number(2).doubleValue(), f.number(3).doubleValue());
      case "histogramEdges" -> Statistics.histogram(x, f.array(1).toDoubleArray());
      case "histogramWeights" ->
          Statistics.histogram(x, f.array(1).toDoubleArray(), (Tensor) arguments.get(2));
      default -> throw new AssertionError(f);
    };
  }
}
