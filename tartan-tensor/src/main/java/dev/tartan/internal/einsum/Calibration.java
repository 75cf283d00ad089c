package dev.tartan.internal.einsum;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Progress;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.cost.CostFit;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fits the cost model to the measured stages of a few einsums on a world's ranks. */
public final class Calibration {
  private static final int PLANS_PER_PROBE = 3;
  private static final int LEAST_RUNS = 3;

  private Calibration() {}

  /**
   * Measures, and returns the same costs on every rank. Collective.
   *
   * @param secondsPerPlan how long to repeat each plan; its fastest run counts
   */
  public static Costs measure(World world, List<Probe> probes, double secondsPerPlan) {
    CostFit fit = new CostFit();
    try (Progress progress = Progress.start("calibrate", probes.size())) {
      for (Probe probe : probes) {
        try (MemoryScope _ = MemoryScope.open()) {
          List<Tensor> operands = probe.operands(world);
          List<Program> plans =
              Planner.candidates(Request.of(probe.spec(), operands).plan().problem()).stream()
                  .filter(plan -> plan.steps().getLast().rounds().count() == 1)
                  .sorted(Comparator.comparingDouble(Program::seconds))
                  .limit(PLANS_PER_PROBE)
                  .toList();
          for (Program plan : plans) {
            add(fit, plan, fastestStages(probe, operands, plan, secondsPerPlan));
          }
        }
        progress.advance(1);
      }
    }
    return fit.solve();
  }

  /** Probes that between them show every cost, with the same work for each rank however many. */
  public static List<Probe> probes(int ranks) {
    long rows = 50_000L * ranks;
    return List.of(
        Probe.dense("ij,j->i", Map.of('i', 4L * ranks, 'j', 4L * ranks)),
        Probe.dense("ki,kj->ij", Map.of('i', 4L, 'j', 4L, 'k', 4L * ranks)),
        Probe.dense("ik,kj->ij", Map.of('i', 400L * ranks, 'j', 800L, 'k', 800L)),
        Probe.dense("ik,kj->ij", Map.of('i', 1024L, 'j', 1024L, 'k', 32L * ranks)),
        Probe.dense("ki,kj->ij", Map.of('i', 1024L, 'j', 1024L, 'k', 64L * ranks)),
        Probe.dense("ij,j->i", Map.of('i', 1024L * ranks, 'j', 2048L)),
        Probe.dense("ij,ji->ij", Map.of('i', 512L * ranks, 'j', 2048L)),
        new Probe("ij,j->i", Map.of('i', rows, 'j', 100_000L), Map.of(0, 10 * rows)),
        new Probe("ik,kj->ij", Map.of('i', rows, 'j', 16L, 'k', 100_000L), Map.of(0, 10 * rows)),
        new Probe(
            "ik,kj->ij",
            Map.of('i', rows, 'j', 100_000L, 'k', 100_000L),
            Map.of(0, 3 * rows, 1, 300_000L)));
  }

  private static double[] fastestStages(
      Probe probe, List<Tensor> operands, Program plan, double seconds) {
    List<Stage> stages = plan.stages();
    double[] fastest = new double[stages.size()];
    Arrays.fill(fastest, Double.MAX_VALUE);
    double spent = 0;
    for (int run = 0; run < LEAST_RUNS || spent < seconds; run++) {
      try (MemoryScope _ = MemoryScope.open()) {
        Explained timed = probe.time(operands, plan);
        Arrays.setAll(fastest, i -> Math.min(fastest[i], timed.secondsOf(stages.get(i))));
        spent += timed.seconds();
      }
    }
    return fastest;
  }

  private static void add(CostFit fit, Program plan, double[] measured) {
    Map<Costs, List<Stage>> repriced = new HashMap<>();
    for (int position = 0; position < measured.length; position++) {
      int stage = position;
      fit.add(
          costs ->
              repriced
                  .computeIfAbsent(costs, _ -> Planner.reprice(plan, costs).stages())
                  .get(stage)
                  .seconds(),
          measured[stage]);
    }
  }
}
