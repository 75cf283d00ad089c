package dev.tartan.internal.einsum;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Warnings;
import dev.tartan.internal.RankWorld;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.CostsFile;
import dev.tartan.plan.internal.cost.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The costs, threads and memory that all ranks of a world plan with. */
public final class Machines {
  private Machines() {}

  /** Settles a new world's machine, since planning may not communicate. Collective. */
  public static void agree(RankWorld root) {
    if (root.size() > 1) {
      Machine _ = of(root);
    }
  }

  /** The machine of a world that has started. Not collective. */
  public static Machine of(RankWorld world) {
    return world.attachment(Machine.class, Machines::settle);
  }

  private static Machine settle(RankWorld world) {
    if (world.parent() != null) {
      Machine root = of(world.root());
      return new Machine(world.size(), root.threads(), root.memoryBytes(), root.costs());
    }
    long memory = NativeMemory.limitBytes() / MEMORYSHARE;
    if (world.size() == 1) {
      return new Machine(1, Parallel.threads(), memory, savedCosts());
    }
    // The least of each fact is agreed, and only rank 0 has an opinion on the costs.
    int count = Cost.values().length;
    Strided facts = Strided.empty(DType.FLOAT64, count + 2);
    double[] costs = world.rank() == 0 ? savedCosts().toArray() : null;
    for (int cost = 0; cost < count; cost++) {
      facts.setDouble(costs == null ? Double.MAX_VALUE : costs[cost], cost);
    }
    facts.setDouble(Parallel.threads(), count);
    facts.setDouble((double) memory, count + 1);
    world.comm().allReduceInPlace(facts, Monoid.MIN);
    return new Machine(
        world.size(),
        (int) facts.getLong(count),
        facts.getLong(count + 1),
        Costs.of(cost -> facts.getDouble(cost.ordinal())));
  }

  /** What {@code tartan calibrate} saved, or else the defaults. */
  public static Costs savedCosts() {
    Path file = CostsFile.location();
    try {
      return Files.exists(file) ? CostsFile.read(file) : Costs.DEFAULT;
    } catch (IOException | IllegalArgumentException e) {
      Warnings.once(
          "planning with default costs, since " + file + " cannot be used (" + e.getMessage() + "); run tartan calibrate again");
      return Costs.DEFAULT;
    }
  }
}
