package dev.tartan.internal.exec.contract;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Progress;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.program.PlanTable;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The result of an einsum, with the time that each stage of its plan took on the slowest rank.
 *
 * @param stageSeconds in the order of the plan's stages
 */
public record Explained(Value result, Program plan, List<Double> stageSeconds, double seconds)
    implements Temporaries.Parts {
  private static final double PROGRESS_UNITS = 1e6;

  /** Runs a plan, and reports to the calling rank's {@link Progress} listener. Collective. */
  public static Explained evaluate(Contract contract, List<Value> operands, Program plan) {
    try (Progress progress = Progress.start("einsum", (long) PROGRESS_UNITS)) {
      return evaluate(contract, operands, plan, progress);
    }
  }

  /** The same, with a given receiver of the progress. */
  public static Explained evaluate(
      Contract contract, List<Value> operands, Program plan, Progress progress) {
    Arguments arguments = new Arguments(contract, operands);
    return Operation.run(arguments.world, operands, () -> time(arguments, plan, progress));
  }

  @Override
  public List<Value> parts() {
    return List.of(result);
  }

  private static Explained time(Arguments arguments, Program plan, Progress progress) {
    arguments.world.meet().barrier();
    Laps laps = new Laps(progress, PROGRESS_UNITS / plan.seconds());
    long start = System.nanoTime();
    Value result = new Evaluation(arguments, plan, laps).run();
    double total = (double) (System.nanoTime() - start) / 1e9;
    List<Stage> stages = plan.stages();
    double[] own = new double[stages.size() + 1];
    Arrays.setAll(
        own, i -> i < stages.size() ? laps.seconds.getOrDefault(stages.get(i), 0.0) : total);
    double[] slowest = arguments.world.meet().allReduce(own, Monoid.MAX);
    List<Double> byStage = Arrays.stream(slowest, 0, stages.size()).boxed().toList();
    return new Explained(result, plan, byStage, slowest[stages.size()]);
  }

  /** The plan's table, with measured times beside the predicted ones. */
  public String table() {
    return PlanTable.compared(plan, stageSeconds, seconds);
  }

  private static final class Laps implements Timeline {
    private final IdentityHashMap<Stage, Double> seconds = new IdentityHashMap<>();
    private final Progress progress;
    private final double unitsPerSecond;
    private long lapStart = System.nanoTime();

    Laps(Progress progress, double unitsPerSecond) {
      this.progress = progress;
      this.unitsPerSecond = unitsPerSecond;
    }

    @Override
    public void lap(Stage stage) {
      long now = System.nanoTime();
      seconds.merge(stage, (double) (now - lapStart) / 1e9, Double::sum);
      lapStart = now;
    }

    @Override
    public void roundDone(List<Stage> stages, long rounds) {
      progress.advance((long) (Stage.seconds(stages) / (double) rounds * unitsPerSecond));
    }
  }
}
