package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Layouts;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.layout.Distribution;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubworldsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void tensorsGoToSubworldsAndBack(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int trial = 0; trial < 24; trial++) {
            int[] colors = random.ints(ranks, 0, 3).toArray();
            World team = world.subworld(colors[world.rank()]);
            long[] shape = random.longs(random.nextInt(3), 0, 9).toArray();
            Tensor tensor = Numbered.tensor(world, Numbered.anywhere(random, ranks, shape));
            tensor = trial % 2 == 0 ? tensor : tensor.toSparse();
            Tensor copy = Layouts.toSubworld(tensor, team);
            assertSame(team, copy.world());
            Numbered.check(copy);

            int root = random.nextInt(ranks);
            boolean sends = colors[world.rank()] == colors[root];
            Tensor back = Layouts.toWorld(sends ? copy : null, world, root);
            assertSame(world, back.world());
            assertEquals(tensor.isSparse(), back.isSparse());
            assertEquals(tensor.isReplicated(), back.isReplicated());
            Numbered.check(back);
          }
        });
  }

  @Test
  void aFillTravelsFromANestedSubworld() {
    World.run(
        5,
        world -> {
          World inner = world.subworld(world.rank() % 2).subworld(world.rank() / 3);
          Tensor sparse = Numbered.tensor(inner, Distribution.split(inner.size(), 0, 4)).toSparse();
          Numbered.check(
              Layouts.toWorld(sparse.withFill(100 + world.rank() % 2), world, 3),
              i -> i[0] == 0 ? 101 : i[0]);
        });
  }

  @Test
  void dividingKeepsEachRanksBlock() {
    World.run(
        4,
        world -> {
          Tensor tensor = Numbered.tensor(world, Distribution.split(4, 0, 8));
          long before = world.comm().bytesReceived();
          Tensor part = Layouts.divide(tensor, world.subworld(world.rank() % 2), 0);
          assertEquals(4, part.extent(0));
          Numbered.check(part, i -> i[0] / 2 * 4 + world.rank() % 2 * 2L + i[0] % 2);
          assertSame(tensor, Layouts.rebalance(tensor));
          assertTrue(world.comm().bytesReceived() - before < 100);
        });
  }

  @Test
  void worldsMeetOnlyThroughAReplicatedOperand() {
    World.run(
        4,
        world -> {
          World team = world.subworld(world.rank() / 2);
          Tensor small = Numbered.tensor(team, Distribution.split(2, 0, 6));
          Tensor wide = Numbered.tensor(world, Distribution.split(4, 0, 6));
          String message =
              String.valueOf(
                  assertThrows(IllegalArgumentException.class, () -> small.add(wide)).getMessage());
          assertTrue(message.contains(team + " and " + world), message);
          Numbered.check(small.replicate().add(wide), i -> 2 * i[0]);
          Numbered.check(World.local().arange(6).add(wide), i -> 2 * i[0]);

          Tensor sum = wide.replicate().add(small);
          assertSame(team, sum.world());
          Numbered.check(sum, i -> 2 * i[0]);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"8/ranks", "8/ranks%1", "8"})
  void aFreedTensorIsRefusedOutsideItsSubworldToo(String form) {
    World.run(
        3,
        world -> {
          World team = world.subworld(world.rank() / 2);
          Distribution whole = Distribution.replicated(team.size(), 8);
          Distribution distribution =
              switch (form) {
                case "8/ranks" -> whole.withBlocks(0, "ranks");
                case "8/ranks%1" -> whole.withCyclic(0, 1, "ranks");
                default -> whole;
              };
          Tensor dense;
          Tensor sparse;
          try (Scope _ = team.scope()) {
            dense = team.distributed(distribution).arange(8);
            sparse = dense.toSparse();
          }
          assertThrows(IllegalStateException.class, () -> Layouts.toWorld(dense, world, 0));
          assertThrows(IllegalStateException.class, () -> Layouts.toWorld(sparse, world, 0));
          assertEquals(28, Layouts.toWorld(team.arange(8), world, 0).sum().toLong());
        });
  }

  @Test
  void mistakesOnOneRankAreRefusedOnAll() {
    World.run(
        3,
        world -> {
          World pairs = world.subworld(world.rank() / 2);
          World others = world.subworld(world.rank() % 2);
          Tensor tensor = Numbered.tensor(world, Distribution.split(3, 0, 6));
          Tensor copy = Layouts.toSubworld(tensor, pairs);
          boolean odd = world.rank() == 1;
          assertThrows(
              IllegalArgumentException.class,
              () -> Layouts.toSubworld(tensor, odd ? others : pairs));
          assertThrows(
              IllegalArgumentException.class,
              () -> Layouts.toSubworld(tensor, odd ? World.local() : pairs));
          assertThrows(
              IllegalArgumentException.class, () -> Layouts.toWorld(odd ? null : copy, world, 0));
          assertThrows(IllegalArgumentException.class, () -> Layouts.toWorld(copy, world, 3));
          Numbered.check(Layouts.toWorld(copy, world, 2));
        });
  }
}
