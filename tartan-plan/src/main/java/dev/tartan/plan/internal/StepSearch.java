package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Mappings;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.mapping.Segments;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses the mapping, the reduction and the rounds of one product. */
final class StepSearch {
  private static final long MOST_ROUNDS = 4096;
  private static final int ROUND_LABELS_TO_TRY = 4;

  private static final int SHARING_EXCHANGES = 4;

  private final Task task;
  private final Equation equation;
  private final List<Option> inOneRound = new ArrayList<>();

  /** A step, priced together with the finish if it is the last. */
  private record Option(Step step, double seconds, double peakBytes) {
    boolean fits(double budget) {
      return Math.ceil(peakBytes) <= budget;
    }

    boolean isBetterThan(Option other, double budget) {
      if (fits(budget) != other.fits(budget)) {
        return fits(budget);
      }
      return fits(budget) ? seconds < other.seconds : peakBytes < other.peakBytes;
    }
  }

  StepSearch(Task task) {
    this.task = task;
    this.equation = task.problem().equation();
    Product product = task.product();
    long[] shape = equation.shape(product.output());
    int ranks = task.problem().machine().ranks();
    Segments segments = task.segments();
    for (Mapping found :
        Mappings.candidates(equation, product, task.cuttable(), anchors(), ranks)) {
      Mapping mapping = segments == null ? found : segments.aligning(found);
      Distribution partial = mapping.distribute(product.output(), shape);
      for (Reduction reduction :
          Reduction.candidates(partial, mapping.meshAxes(product.summed()))) {
        if (segments == null || !reduction.scatters()) {
          inOneRound.add(price(mapping, reduction, Rounds.ONE));
        }
      }
    }
    inOneRound.sort(Comparator.comparingDouble(Option::seconds));
  }

  private List<Operand> anchors() {
    List<Operand> anchors = new ArrayList<>(task.inputs());
    Distribution target = task.problem().productTarget();
    if (task.last() && target != null) {
      anchors.add(new Operand(task.resultId(), equation.output(), Storage.dense(target, 1, false)));
    }
    return anchors;
  }

  /**
   * The fastest step within the budget or, if there is none, the one that needs least.
   *
   * @param frugal whether to consider only steps that leave the smallest result to later ones
   */
  Step best(double budget, boolean frugal) {
    List<Option> options = frugal && !task.last() ? withSmallestResult() : inOneRound;
    Option best = options.getFirst();
    for (Option option : options) {
      // Rounds only add time, so no later option can win.
      if (best.fits(budget) && best.seconds() <= option.seconds()) {
        break;
      }
      best = option.isBetterThan(best, budget) ? option : best;
      for (int label : option.fits(budget) ? new int[0] : roundLabels(option.step())) {
        Option inRounds = fewestRounds(option.step(), label, budget);
        best = inRounds.isBetterThan(best, budget) ? inRounds : best;
      }
    }
    return best.step();
  }

  /** Every step that {@link #best} weighs, with three rounds standing for any number. */
  List<Step> all() {
    List<Step> steps = new ArrayList<>();
    for (Option option : inOneRound) {
      steps.add(option.step());
      for (int label : roundLabels(option.step())) {
        steps.add(inRounds(option.step(), label, 3).step());
      }
    }
    return steps;
  }

  private List<Option> withSmallestResult() {
    double smallest = inOneRound.stream().mapToDouble(StepSearch::resultBytes).min().orElseThrow();
    return inOneRound.stream().filter(option -> resultBytes(option) == smallest).toList();
  }

  private static double resultBytes(Option option) {
    return option.step().result().storage().shardBytes();
  }

  /** Doubles the rounds until they fit; if even the most do not, returns those. */
  private Option fewestRounds(Step step, int label, double budget) {
    Option most = inRounds(step, label, MOST_ROUNDS);
    for (long count = 2; most.fits(budget) && count < most.step().rounds().count(); count *= 2) {
      Option fewer = inRounds(step, label, count);
      if (fewer.fits(budget)) {
        return fewer;
      }
    }
    return most;
  }

  private Option inRounds(Step step, int label, long count) {
    long extent = equation.extent(label);
    long unit = panelUnit(step, label);
    long length = Math.ceilDiv(Math.ceilDiv(extent, count), unit) * unit;
    return price(step.mapping(), step.reduction(), new Rounds(label, extent, length));
  }

  /** The labels that rounds can run over: summed ones, and those that the result has whole. */
  private int[] roundLabels(Step step) {
    Labels output = task.product().output();
    Distribution result = step.reduction().result();
    return task.product().labels().stream()
        .filter(l -> task.segments() == null && (task.cutsSums() || output.contains(l)))
        .filter(l -> !output.contains(l) || result.placement(output.indexOf(l)).parts() == 1)
        .filter(l -> task.inputs().stream().noneMatch(input -> input.labels().hasRepeats()))
        .filter(label -> panelUnit(step, label) < equation.extent(label))
        .boxed()
        .sorted(Comparator.comparingLong(label -> -equation.extent(label)))
        .limit(ROUND_LABELS_TO_TRY)
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /**
   * A panel holds whole periods of every cyclic input, and an index for each rank that shares it.
   */
  private long panelUnit(Step step, int label) {
    BigInteger unit = BigInteger.valueOf(step.mapping().placement(label, 0).parts());
    for (Operand input : task.inputs()) {
      int axis = input.labels().indexOf(label);
      if (axis >= 0 && input.distribution().placement(axis).kind() == Placement.Kind.CYCLIC) {
        Placement cut = input.distribution().placement(axis);
        BigInteger period = BigInteger.valueOf(cut.blockSize() * cut.parts());
        unit = unit.multiply(period).divide(unit.gcd(period));
      }
    }
    return unit.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  private Option price(Mapping mapping, Reduction reduction, Rounds rounds) {
    Step step = StepWriter.write(task, mapping, reduction, rounds);
    List<Stage> stages = new ArrayList<>(step.stages());
    if (task.last()) {
      stages.addAll(FinishWriter.write(task.problem(), step).stages());
    }
    return new Option(
        step,
        Stage.seconds(stages) + sharingSeconds(step) + laterSeconds(step),
        Stage.peakBytes(stages));
  }

  /**
   * Ranks that each hold all inputs need never wait for each other. Once the work is shared out
   * they must, now or in later operations, so work that is too small to repay that is not cut.
   */
  private double sharingSeconds(Step step) {
    boolean whole =
        task.inputs().stream()
            .allMatch(input -> Distributions.isWholeOnEveryRank(input.distribution()));
    boolean placed = task.last() && task.problem().output().target() != null;
    return whole && !placed && !step.mapping().cuts().isEmpty()
        ? SHARING_EXCHANGES * task.problem().machine().latency(1)
        : 0;
  }

  /** Cutting up a result tends to cost its next user an exchange, so it must gain at least that. */
  private double laterSeconds(Step step) {
    if (!task.last()) {
      return task.outlook().seconds(step.result(), task.problem().machine());
    }
    boolean placed = task.problem().output().target() != null;
    return placed || Distributions.isWholeOnEveryRank(step.result().distribution())
        ? 0
        : task.problem().machine().latency(1) / 2;
  }
}
