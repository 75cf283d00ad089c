package dev.tartan.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Fixture;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreationParityTest {
  private static final List<Fixture> CREATION = Fixture.read("creation");
  private static final List<Fixture> PRINTING = Fixture.read("printing");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void makesWhatNumpyMakes(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (Fixture fixture : CREATION) {
            if (fixture.isError()) {
              Assertions.assertThrows(
                  IllegalArgumentException.class,
                  () -> make(world, world, fixture),
                  fixture::toString);
              continue;
            }
            NdArray expected = fixture.results().getFirst();
            List<Distribution> spreads = Spreads.of(ranks, expected.shape());
            Distribution spread = spreads.get(random.nextInt(spreads.size()));
            Tensor made = make(world, world.distributed(spread), fixture);
            assertEquals(spread, made.distribution());
            assertEquals(
                Optional.empty(),
                Agreement.EXACT.difference(expected, TensorData.allGather(made)),
                () -> fixture + " as " + spread);
          }
        });
  }

  private static Tensor make(World world, TensorFactory factory, Fixture f) {
    return switch (f.name()) {
      case "zeros" -> factory.zeros(f.dtype(0), f.longs(1));
      case "ones" -> factory.ones(f.dtype(0), f.longs(1));
      case "full" ->
          f.number(1) instanceof Long whole
              ? factory.full(f.dtype(0), whole.longValue(), f.longs(2))
              : factory.full(f.dtype(0), f.number(1).doubleValue(), f.longs(2));
      case "zerosLike" -> factory.zerosLike(world.of(f.array(0)));
      case "onesLike" -> factory.onesLike(world.of(f.array(0)));
      case "fullLike" -> factory.fullLike(world.of(f.array(0)), f.number(1).doubleValue());
      case "of" -> factory.of(f.array(0));
      case "fromRank" ->
          factory.fromRank(world.size() - 1, world.rank() == world.size() - 1 ? f.array(0) : null);
      case "fromLocal" -> factory.fromLocal(factory.of(f.array(0)).local());
      case "eye" -> factory.eye(f.dtype(0), f.integer(1), f.integer(2), f.integer(3));
      case "arange" ->
          f.number(0) instanceof Long start
              ? factory.arange(start.longValue(), f.number(1).longValue(), f.number(2).longValue())
              : factory.arange(
                  f.number(0).doubleValue(), f.number(1).doubleValue(), f.number(2).doubleValue());
      case "linspace" ->
          factory.linspace(
              f.number(0).doubleValue(), f.number(1).doubleValue(), f.integer(2), f.flag(3));
      default -> throw new AssertionError(f);
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void printsWhatNumpyPrints(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          List<String> faults = new ArrayList<>();
          for (Fixture fixture : PRINTING) {
            String expected = new String(fixture.results().getFirst().toByteArray(), UTF_8);
            String actual = TensorData.format(Spreads.random(world, fixture.array(0), random));
            if (!expected.equals(actual)) {
              faults.add(fixture + " should be\n" + expected + "\nbut is\n" + actual + "\n");
            }
          }
          assertEquals(List.of(), faults);
        });
  }
}
