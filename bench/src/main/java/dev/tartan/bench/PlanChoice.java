package dev.tartan.bench;

import dev.tartan.Scope;
import dev.tartan.World;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.calibration.Probe;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.program.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Times every candidate plan of each case in alternation, and holds the planner's choice against
 * the fastest. None of the cases is one that calibration measures.
 */
final class PlanChoice {
  private static final double TARGET = 1.25;
  private static final int ROUNDS = 9;

  // A candidate this many times slower than the fastest is out: after one run, two, and three.
  private static final double[] HOPELESS = {8, 3, 1.6};

  private static final List<Probe> CASES =
      List.of(
          probe("ik,kj->ij", "i=768 j=768 k=768"),
          probe("ik,kj->ij", "i=20000 j=128 k=128"),
          probe("ik,kj->ij", "i=128 j=20000 k=128"),
          probe("ik,kj->ij", "i=96 j=96 k=40000"),
          probe("ik,jk->ij", "i=96 j=96 k=40000"),
          probe("ki,kj->ij", "i=96 j=96 k=40000"),
          probe("ki,kj->ij", "i=2000 j=2000 k=32"),
          probe("ij,j->i", "i=3000 j=3000"),
          probe("ji,j->i", "i=3000 j=3000"),
          probe("bik,bkj->bij", "b=64 i=128 j=128 k=128"),
          probe("abcd,ebad->ce", "a=40 b=40 c=40 d=40 e=40"),
          probe("aeim,mbej->abij", "a=32 b=32 e=32 i=20 j=20 m=20"),
          probe("ij,ji->", "i=3000 j=1000"),
          probe("ab,bc,cd->ad", "a=2000 b=100 c=2000 d=100"),
          probe("ij,j->i", "i=200000 j=200000", 1_000_000),
          probe("ji,j->i", "i=200000 j=200000", 1_000_000),
          probe("ik,kj->ij", "i=60000 j=32 k=60000", 400_000),
          probe("ki,kj->ij", "i=60000 j=8 k=60000", 400_000),
          probe("ik,kj->ij", "i=500 j=64 k=100000", 100_000),
          probe("ik,kj->ij", "i=40000 j=40000 k=40000", 200_000, 200_000),
          probe("ki,kj->ij", "i=500 j=500 k=100000", 300_000, 300_000),
          probe("ijk,jr,kr->ir", "i=20000 j=5000 k=5000 r=16", 400_000),
          probe("ij,ik,jk->ij", "i=30000 j=30000 k=16", 300_000),
          probe("ij,jk,ik->", "i=10000 j=10000 k=10000", 150_000, 150_000, 150_000));

  private PlanChoice() {}

  /** Takes the numbers of the cases to run, by default all. A miss shows both plans. */
  static void main(String[] args) {
    World.run(
        world -> {
          int[] chosen =
              args.length == 0
                  ? IntStream.range(0, CASES.size()).toArray()
                  : Arrays.stream(args).mapToInt(Integer::parseInt).toArray();
          int met = 0;
          for (int number : chosen) {
            try (Scope _ = world.scope()) {
              met += ratio(world, number) <= TARGET ? 1 : 0;
            }
          }
          world.println(
              met
                  + " of "
                  + chosen.length
                  + " choices are within "
                  + TARGET
                  + " times the fastest");
        });
  }

  private static double ratio(World world, int number) {
    Probe probe = CASES.get(number);
    List<Value> operands = probe.operands(WorldHandle.ranks(world));
    Program chosen = probe.plan(operands);
    List<Program> plans = new ArrayList<>(List.of(chosen));
    Planner.candidates(chosen.problem()).stream()
        .filter(plan -> !plan.equals(chosen))
        .distinct()
        .forEach(plans::add);
    double[] seconds = new double[plans.size()];
    String[] tables = new String[plans.size()];
    Arrays.fill(seconds, Double.MAX_VALUE);
    double fastest = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < seconds.length; i++) {
        if (i == 0
            || round == 0
            || seconds[i] < HOPELESS[Math.min(round, HOPELESS.length) - 1] * fastest) {
          try (Scope _ = world.scope()) {
            Explained run = probe.time(operands, plans.get(i));
            tables[i] = run.seconds() < seconds[i] ? run.table() : tables[i];
            seconds[i] = Math.min(seconds[i], run.seconds());
            fastest = Math.min(fastest, seconds[i]);
          }
        }
      }
    }
    for (int i = 0; seconds[0] > TARGET * fastest && i < seconds.length; i++) {
      if (i == 0 || seconds[i] == fastest) {
        world.println(tables[i]);
      }
    }
    world.println(
        String.format(
            Locale.ROOT,
            "%2d %-16s %-6s %3d candidates  predicted %7.2f ms  measured %7.2f ms  over the fastest %.2f",
            number,
            probe.spec(),
            probe.entries().isEmpty() ? "dense" : "sparse",
            plans.size(),
            chosen.seconds() * 1e3,
            seconds[0] * 1e3,
            seconds[0] / fastest));
    return seconds[0] / fastest;
  }

  /** A case whose first operands are sparse, with these entry counts. */
  private static Probe probe(String spec, String sizes, long... entries) {
    Map<Character, Long> extents = new HashMap<>();
    for (String size : sizes.split(" ", -1)) {
      extents.put(size.charAt(0), Long.parseLong(size.substring(2)));
    }
    Map<Integer, Long> counts = new HashMap<>();
    for (int operand = 0; operand < entries.length; operand++) {
      counts.put(operand, entries[operand]);
    }
    return new Probe(spec, extents, counts);
  }
}
