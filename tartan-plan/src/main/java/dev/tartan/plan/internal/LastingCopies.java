package dev.tartan.plan.internal;

import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.List;

/** Spends what a plan leaves of its budget on keeping the sparse operands that it moves. */
final class LastingCopies {
  /** Kernels cache row pointers and transposes on a copy, and those last as long as it does. */
  private static final double GROWTH = 3;

  private LastingCopies() {}

  /** A copy may be there from an earlier call, so it counts in every stage. */
  static Program added(Program program) {
    int operands = program.problem().operands().size();
    double spare = (double) (program.problem().memoryBytes() - program.peakBytesPerRank());
    double kept = 0;
    List<List<Feed>> feeds = new ArrayList<>();
    for (Step step : program.steps()) {
      List<Feed> own = new ArrayList<>();
      for (Feed feed : step.feeds()) {
        int id = feed.value().id();
        double bytes =
            id >= 0 && id < operands && movesSparse(feed) ? GROWTH * copyBytes(feed) : -1;
        boolean keeps = bytes >= 0 && kept + bytes <= spare;
        kept += keeps ? bytes : 0;
        own.add(keeps ? feed.kept() : feed);
      }
      feeds.add(List.copyOf(own));
    }
    List<Step> steps = new ArrayList<>();
    for (Step step : program.steps()) {
      steps.add(
          new Step(
              feeds.get(steps.size()),
              step.kernel(),
              step.script(),
              step.mapping(),
              step.rounds(),
              step.reduction(),
              step.segments(),
              step.result(),
              step.flops(),
              holding(step.stages(), kept)));
    }
    Finish finish = program.finish();
    return new Program(
        program.problem(),
        List.copyOf(steps),
        new Finish(
            finish.distribution(),
            finish.sparse(),
            finish.spread(),
            finish.script(),
            holding(finish.stages(), kept)));
  }

  private static boolean movesSparse(Feed feed) {
    return feed.value().storage().sparse()
        && !feed.inPanels()
        && !Traffic.stays(feed.value().distribution(), feed.target());
  }

  private static double copyBytes(Feed feed) {
    return feed.value().storage().in(feed.target()).shardBytes();
  }

  private static List<Stage> holding(List<Stage> stages, double bytes) {
    return stages.stream()
        .map(
            it ->
                new Stage(
                    it.kind(),
                    it.subject(),
                    it.seconds(),
                    it.bytesReceived(),
                    it.peakBytes() + bytes))
        .toList();
  }
}
