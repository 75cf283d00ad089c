package dev.tartan.plan.internal.program;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.Problem;
import java.util.List;
import java.util.stream.Stream;

/** The one implementation of {@link Plan}, with the steps that the executor runs. */
public record Program(Problem problem, List<Step> steps, Finish finish) implements Plan {
  /** The stages of all steps and of the finish, in order. */
  public List<Stage> stages() {
    return Stream.concat(
            steps.stream().flatMap(step -> step.stages().stream()), finish.stages().stream())
        .toList();
  }

  @Override
  public double flops() {
    return steps.stream().mapToDouble(Step::flops).sum();
  }

  @Override
  public double seconds() {
    return Stage.seconds(stages());
  }

  @Override
  public long maxBytesReceivedPerRank() {
    return (long) Math.ceil(Stage.bytesReceived(stages()));
  }

  @Override
  public long peakBytesPerRank() {
    double peak = Stage.peakBytes(finish.stages());
    for (Step step : steps) {
      peak = Math.max(peak, Stage.peakBytes(step.stages()));
    }
    return (long) Math.ceil(peak);
  }

  @Override
  public Distribution distribution() {
    return finish.distribution();
  }

  @Override
  public String toJson() {
    return PlanJson.of(this);
  }

  @Override
  public String toString() {
    return PlanTable.predicted(this);
  }
}
