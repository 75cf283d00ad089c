package dev.tartan.internal.exec.contract;

import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Settings;
import dev.tartan.array.internal.Warnings;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.CostsFile;
import dev.tartan.plan.internal.cost.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The costs, threads and memory that all ranks of a world plan with. */
public final class Machines {
  private Machines() {}

  /** Settles a new world's machine, since planning may not communicate. Collective. */
  public static void settleFor(RankWorld root) {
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
    long memory = NativeMemory.limitBytes() / ranksUnderCap(world.comm());
    if (world.size() == 1) {
      return new Machine(1, Parallel.threads(), memory, savedCosts());
    }
    // The least of each fact is agreed, and only rank 0 has an opinion on the costs.
    int count = Cost.values().length;
    double[] facts = new double[count + 2];
    Arrays.fill(facts, Double.MAX_VALUE);
    if (world.rank() == 0) {
      System.arraycopy(savedCosts().toArray(), 0, facts, 0, count);
    }
    facts[count] = Parallel.threads();
    facts[count + 1] = (double) memory;
    double[] least = world.comm().allReduce(facts, Monoid.MIN);
    Costs costs = Costs.ofArray(least);
    return new Machine(world.size(), (int) least[count], (long) least[count + 1], costs);
  }

  /** A cap that the user set holds for one process, and the default one for the whole node. */
  private static long ranksUnderCap(Communicator comm) {
    if (comm.size() == 1) {
      return 1;
    }
    try (Communicator node = comm.splitByNode()) {
      long process = ProcessHandle.current().pid();
      long inProcess =
          Arrays.stream(node.allGather(process)).filter(other -> other == process).count();
      return Settings.bytes("tartan.memory").isPresent() ? inProcess : node.size();
    }
  }

  /** What {@code tartan calibrate} saved, or else the defaults. */
  public static Costs savedCosts() {
    Path file = CostsFile.location();
    try {
      return Files.exists(file) ? CostsFile.read(file) : Costs.DEFAULT;
    } catch (IOException | IllegalArgumentException e) {
      Warnings.once(
          "planning with default costs, since "
              + file
              + " cannot be used ("
              + e.getMessage()
              + "); run tartan calibrate again");
      return Costs.DEFAULT;
    }
  }
}
