package dev.tartan.index;

import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Fixture;
import dev.tartan.fixtures.Replay;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesParityTest {
  private static final List<Fixture> FIXTURES = Fixture.read("shapes");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void matchesNumpy(int ranks) {
    Replay.check(ranks, FIXTURES, ShapesParityTest::call, _ -> Agreement.EXACT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void sparseOperandsGiveTheSame(int ranks) {
    Replay.check(
        ranks,
        FIXTURES,
        (fixture, arguments) ->
            call(
                fixture,
                arguments.stream()
                    .map(each -> each instanceof Tensor t ? t.toSparse() : each)
                    .toList()),
        _ -> new Agreement(0, false));
  }

  private static List<Tensor> call(Fixture f, List<Object> arguments) {
    Tensor[] all =
        arguments.stream()
            .filter(Tensor.class::isInstance)
            .map(Tensor.class::cast)
            .toArray(Tensor[]::new);
    return switch (f.name()) {
      case "unstack" -> Shapes.unstack(all[0], f.integer(1));
      case "arraySplit" -> Shapes.arraySplit(all[0], f.integer(1), f.integer(2));
      case "meshgrid" -> Shapes.meshgrid(all);
      case "meshgridIj" -> Shapes.meshgridIj(all);
      case "broadcastArrays" -> Shapes.broadcastArrays(all);
      case "concat" -> List.of(Shapes.concat(f.integer(0), all));
      case "stack" -> List.of(Shapes.stack(f.integer(0), all));
      case "repeat" ->
          List.of(
              all.length == 2
                  ? Shapes.repeat(all[0], all[1], f.integer(2))
                  : Shapes.repeat(all[0], f.integer(1), f.integer(2)));
      default -> List.of(single(f, all[0]));
    };
  }

  private static Tensor single(Fixture f, Tensor x) {
    return switch (f.name()) {
      case "flatten" -> Shapes.flatten(x);
      case "reshape" -> x.reshape(f.longs(1));
      case "transpose" -> x.transpose(f.ints(1));
      case "squeeze" -> Shapes.squeeze(x, f.ints(1));
      case "expandDims" -> Shapes.expandDims(x, f.integer(1));
      case "moveAxis" -> Shapes.moveAxis(x, f.integer(1), f.integer(2));
      case "swapAxes" -> Shapes.swapAxes(x, f.integer(1), f.integer(2));
      case "flip" -> Shapes.flip(x, f.ints(1));
      case "roll" ->
          f.arguments().size() == 2
              ? Shapes.roll(x, f.integer(1))
              : Shapes.roll(x, f.integer(1), f.integer(2));
      case "tile" -> Shapes.tile(x, f.longs(1));
      case "broadcastTo" -> Shapes.broadcastTo(x, f.longs(1));
      case "tril" -> Shapes.tril(x, f.integer(1));
      case "triu" -> Shapes.triu(x, f.integer(1));
      case "diag" -> Shapes.diag(x, f.integer(1));
      case "diagonal" -> Shapes.diagonal(x, f.integer(1), f.integer(2), f.integer(3));
      case "padValue" -> Shapes.pad(x.toDense(), f.longs(1), f.longs(2), f.integer(3));
      case "pad" ->
          Shapes.pad(
              x.toDense(),
              f.longs(1),
              f.longs(2),
              Shapes.PadMode.valueOf(f.word(3).toUpperCase(Locale.ROOT)));
      default -> throw new AssertionError(f);
    };
  }
}
