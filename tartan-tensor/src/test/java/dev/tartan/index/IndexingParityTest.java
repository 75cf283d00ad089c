package dev.tartan.index;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.array.Monoid;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Fixture;
import dev.tartan.fixtures.Replay;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexingParityTest {
  private static final List<Fixture> FIXTURES = Fixture.read("indexing");
  private static final Map<String, Monoid> MONOIDS =
      Map.of(
          "add", Monoid.SUM,
          "multiply", Monoid.PRODUCT,
          "minimum", Monoid.MIN,
          "maximum", Monoid.MAX,
          "bitwise_xor", Monoid.BIT_XOR);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void matchesNumpy(int ranks) {
    Replay.check(
        ranks,
        FIXTURES,
        (fixture, arguments) -> List.of(call(fixture, (Tensor) arguments.getFirst(), arguments)),
        // Which zero is the smaller one depends on NumPy's processor.
        fixture ->
            new Agreement(
                0, !fixture.name().equals("scatter") || !fixture.word(2).endsWith("imum")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aSparseTensorReadsTheSame(int ranks) {
    Replay.check(
        ranks,
        FIXTURES.stream().filter(fixture -> fixture.name().matches("get|take")).toList(),
        (fixture, arguments) ->
            List.of(call(fixture, ((Tensor) arguments.getFirst()).toSparse(), arguments)),
        _ -> new Agreement(0, false));
  }

  private static Tensor call(Fixture f, Tensor x, List<Object> arguments) {
    if (f.name().equals("get")) {
      return Indexing.get(x, index(arguments, 1));
    }
    Tensor second = (Tensor) arguments.get(1);
    return switch (f.name()) {
      case "with" -> Indexing.with(x, index(arguments, 2), second);
      case "scatter" -> Indexing.scatter(x, index(arguments, 3), second, MONOIDS.get(f.word(2)));
      case "take" -> Indexing.take(x, second, f.integer(2));
      case "takeAlongAxis" -> Indexing.takeAlongAxis(x, second, f.integer(2));
      case "putAlongAxis" ->
          Indexing.putAlongAxis(x, second, (Tensor) arguments.get(2), f.integer(3));
      default -> throw new AssertionError(f);
    };
  }

  private static Index index(List<Object> arguments, int first) {
    return Index.of(
        arguments.stream()
            .skip(first)
            .map(
                item ->
                    item instanceof Tensor tensor
                        ? Index.of(tensor)
                        : Index.of(item.toString().replace("s", "").replace('~', ':')))
            .toArray(Index[]::new));
  }
}
