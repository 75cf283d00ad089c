package dev.tartan.internal.composite.calibration;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Progress;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.cost.CostFit;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.program.Program;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fits the cost model to the measured stages of a few einsums on a world's ranks. */
public final class Calibration {
  private static final int PLANS_PER_PROBE = 3;
  private static final int PASSES = 5;

  private Calibration() {}

  /**
   * Measures, and returns the same costs on every rank. Collective. Each stage's fastest time
   * counts, and the plans take turns, so that every one is also timed once the JIT is done.
   *
   * @param seconds about how long to measure
   */
  public static Costs measure(RankWorld world, List<Probe> probes, double seconds) {
    try (MemoryScope _ = MemoryScope.open();
        Progress progress = Progress.start("calibrate", (long) (seconds * 1e3))) {
      List<Trial> trials = probes.stream().flatMap(probe -> trials(world, probe).stream()).toList();
      double turn = seconds / PASSES / trials.size();
      for (int pass = 0; pass < PASSES; pass++) {
        for (Trial trial : trials) {
          trial.repeat(turn);
          progress.advance((long) (turn * 1e3));
        }
      }
      CostFit fit = new CostFit();
      trials.forEach(trial -> trial.addTo(fit));
      return fit.solve();
    }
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

  private static List<Trial> trials(RankWorld world, Probe probe) {
    List<Value> operands = probe.operands(world);
    return Planner.candidates(probe.plan(operands).problem().at(Costs.DEFAULT)).stream()
        .filter(plan -> plan.steps().getLast().rounds().count() == 1)
        .sorted(Comparator.comparingDouble(Program::seconds))
        .limit(probe.entries().isEmpty() ? PLANS_PER_PROBE : PLANS_PER_PROBE - 1)
        .map(plan -> new Trial(probe, operands, plan))
        .toList();
  }

  /** One plan of a probe, with the fastest time so far of each of its stages. */
  private static final class Trial {
    private final Probe probe;
    private final List<Value> operands;
    private final Program plan;
    private final double[] fastest;

    Trial(Probe probe, List<Value> operands, Program plan) {
      this.probe = probe;
      this.operands = operands;
      this.plan = plan;
      this.fastest = new double[plan.stages().size()];
      Arrays.fill(fastest, Double.MAX_VALUE);
    }

    void repeat(double seconds) {

      for (double spent = 0; spent < seconds; ) {
        try (MemoryScope _ = MemoryScope.open()) {
          Explained run = probe.time(operands, plan);
          Arrays.setAll(fastest, i -> Math.min(fastest[i], run.stageSeconds().get(i)));
          spent += run.seconds();
        }
      }
    }

    void addTo(CostFit fit) {
      Map<Costs, Program> repriced = new HashMap<>();
      for (int position = 0; position < fastest.length; position++) {
        int stage = position;
        fit.add(
            costs ->
                repriced
                    .computeIfAbsent(costs, _ -> Planner.reprice(plan, costs))
                    .stages()
                    .get(stage)
                    .seconds(),
            fastest[stage]);
      }
    }
  }
}
