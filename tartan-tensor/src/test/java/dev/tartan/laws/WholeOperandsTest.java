package dev.tartan.laws;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Operation.Trait;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Outcome.Slack;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** An operand that is whole on this rank may stand beside a split operand of a larger world. */
class WholeOperandsTest {
  private static final Map<String, BinaryOperator<Tensor>> MEETINGS =
      Map.of(
          "add", Tensor::add,
          "concat", (x, y) -> Shapes.concat(0, y, x),
          "einsum", (x, y) -> Einsum.of("i,j", x, y).evaluate());

  @Test
  void everyOperationTakesOneInAnyPosition() {
    Sweep sweep = new Sweep("whole operands");
    for (Operation operation : Catalogue.ALL) {
      // This entry gives the first operand's distribution to the result.
      boolean placesResult = operation.method().equals("Einsum.distributed");
      if (operation.operands().size() > 1
          && !operation.traits().contains(Trait.SHOWS_LAYOUT)
          && !placesResult) {
        sweep.run(operation.name(), 3, world -> check(operation, world, sweep));
      }
    }
    sweep.assertNoFaults();
  }

  private static void check(Operation operation, World world, Sweep sweep) {
    for (Storage storage : List.of(Storage.DENSE, Storage.SPARSE)) {
      Setting whole = new Setting(DType.FLOAT64, storage, Spread.WHOLE);
      List<Tensor> split =
          new Setting(DType.FLOAT64, storage, Spread.ROWS).operands(operation, world);
      Outcome expected = Outcome.of(() -> operation.apply(split));
      for (int position = 0; position < split.size(); position++) {
        boolean isLocal = (position == 0) == (storage == Storage.DENSE);
        World home = isLocal ? World.local() : world.subworld(world.rank() / 2);
        List<Tensor> mixed = new ArrayList<>(split);
        mixed.set(position, whole.operands(operation, home).get(position));
        Outcome actual = Outcome.of(() -> operation.apply(mixed));
        sweep.note(operation.name(), mixed, actual.differenceFrom(expected, Slack.NORMWISE));
      }
    }
  }

  @Test
  void ranksThatPassDifferentOnesAllThrow() {
    Sweep sweep = new Sweep("differing operands");
    refuse(sweep, "value", last -> World.local().of(new double[] {1, 2, last ? 4 : 3}));
    refuse(sweep, "shape", last -> World.local().ones(DType.FLOAT64, last ? 1 : 3));
    refuse(sweep, "type", last -> World.local().zeros(last ? DType.INT64 : DType.FLOAT64, 3));
    refuse(
        sweep,
        "value",
        last -> World.local().of(new double[] {0, last ? 1 : 0, last ? 0 : 1}).toSparse());
    sweep.assertNoFaults();
  }

  private static void refuse(Sweep sweep, String cause, Function<Boolean, Tensor> own) {
    MEETINGS.forEach(
        (name, meet) ->
            sweep.run(
                name + " " + cause,
                3,
                world -> {
                  Tensor split = world.split(0).ones(DType.FLOAT64, 3);
                  Outcome outcome =
                      Outcome.of(() -> meet.apply(split, own.apply(world.rank() == 2)));
                  boolean named =
                      outcome.refusal().orElse(null) instanceof IllegalArgumentException refusal
                          && String.valueOf(refusal.getMessage()).contains(cause);
                  if (!named || split.sum().toDouble() != 3) {
                    sweep.note(
                        name + " " + cause, "rank " + world.rank(), Optional.of("got " + outcome));
                  }
                }));
  }

  @Test
  void besideAReplicatedOperandEachRankKeepsItsOwn() {
    World.run(
        3,
        world -> {
          Tensor shared = world.replicated().of(new long[] {10, 20});
          Tensor sum = shared.add(World.local().full(DType.INT64, world.rank(), 2));
          assertEquals(World.local(), sum.world());
          assertArrayEquals(new long[] {10L + world.rank(), 20L + world.rank()}, sum.toLongArray());
        });
  }
}
