package dev.tartan.plan.internal;

import static dev.tartan.plan.internal.program.Script.FEEDS;
import static dev.tartan.plan.internal.program.Script.KERNEL;
import static dev.tartan.plan.internal.program.Script.PIECE;
import static dev.tartan.plan.internal.program.Script.RESULT;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.mapping.Segments;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.program.Step.Verb;
import dev.tartan.plan.internal.sequence.Product;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes one way to run a product as a script, from which its stages are priced. */
final class StepWriter {
  /** Handing a shorter kernel to another thread costs more than the overlap gains. */
  private static final double OVERLAP_SECONDS = 2e-4;

  private final Task task;
  private final Mapping mapping;
  private final Reduction reduction;
  private final Rounds rounds;
  private final ScriptWriter<Verb> script;
  private final List<Feed> feeds = new ArrayList<>();
  private final List<Storage> fed = new ArrayList<>();

  /** The fetches of the feeds that come in panels. */
  private final List<Fetch> panels = new ArrayList<>();

  private final int contract;
  private final int reduce;

  private record Fetch(int slot, int stage, Effort effort) {}

  private StepWriter(Task task, Mapping mapping, Reduction reduction, Rounds rounds) {
    this.task = task;
    this.mapping = mapping;
    this.reduction = reduction;
    this.rounds = rounds;
    this.script = new ScriptWriter<>(task.inputs().size());
    fetchWholeInputs();
    this.contract = script.stage(Stage.Kind.CONTRACT, task.resultId());
    this.reduce =
        reduction.isNeeded() ? script.stage(Stage.Kind.REDUCE, task.resultId()) : contract;
  }

  static Step write(Task task, Mapping mapping, Reduction reduction, Rounds rounds) {
    return new StepWriter(task, mapping, reduction, rounds).build();
  }

  private void fetchWholeInputs() {
    FeedPricing pricing = new FeedPricing(task, mapping, rounds);
    // A range is known only when the sparse factor that reaches it has arrived.
    List<Fetch> ranges = new ArrayList<>();
    for (Operand input : task.inputs()) {
      FeedPricing.Priced priced = pricing.of(input);
      Effort effort = priced.effort();
      int stage = effort.seconds() > 0 ? script.stage(Stage.Kind.MOVE, input.id()) : Action.UNSHOWN;
      Fetch fetch = new Fetch(FEEDS + feeds.size(), stage, effort);
      if (priced.feed().inPanels()) {
        panels.add(fetch);
      } else if (priced.feed().reachedBy() >= 0) {
        ranges.add(fetch);
      } else {
        script.add(Verb.FETCH, fetch.slot, stage, effort);
      }
      feeds.add(priced.feed());
      fed.add(priced.arrived());
    }
    fetch(Verb.FETCH, ranges);
  }

  private Step build() {
    Product product = task.product();
    Storage result = task.output(tidy(reduction.result()), product.outputDensity(task::extent));
    Step.Kernel kernel = kernel();
    if (kernel == Step.Kernel.VIEW) {
      double seconds = task.problem().machine().seconds(Cost.CALL, 1);
      beginRound();
      script.add(Verb.VIEW, RESULT, contract, new Effort(seconds, 0, 0, 0));
    } else {
      multiply(kernel, new PartialPricing(task, mapping, reduction, rounds, fed, result));
    }
    return new Step(
        List.copyOf(feeds),
        kernel,
        script.script(),
        mapping,
        rounds,
        reduction,
        task.segments(),
        new Operand(task.resultId(), product.output(), result),
        kernel == Step.Kernel.VIEW ? 0 : product.flops(task::extent),
        script.stages(task.heldBytes(), rounds.count()));
  }

  private Step.Kernel kernel() {
    Product product = task.product();
    if (!product.drivers().isEmpty()) {
      return Step.Kernel.SPARSE;
    }
    Operand first = task.inputs().getFirst();
    boolean onlyTransposes =
        task.inputs().size() == 1
            && first.labels().count() == product.output().count()
            && !first.storage().needsCast()
            && task.problem().output().addend() == null
            && rounds.count() == 1;
    return onlyTransposes ? Step.Kernel.VIEW : Step.Kernel.DENSE;
  }

  private void multiply(Step.Kernel kernel, PartialPricing pricing) {
    boolean dense = kernel == Step.Kernel.DENSE;
    Segments segments = task.segments();
    if (segments != null) {
      beginRound();
      script.add(Verb.SUM_EACH_SEGMENT, PIECE, contract, pricing.summingEach(segments));
      endRounds();
      script.add(Verb.ADD_SEGMENTS, RESULT, reduce, pricing.binning());
    } else if (!task.product().output().contains(rounds.label())) {
      if (dense) {
        writeInPlace(pricing);
      } else {
        mergeRounds(pricing);
      }
      reduce(RESULT, pricing);
    } else if (dense && !reduction.isNeeded()) {
      writeInPlace(pricing);
    } else {
      collectPanels(pricing);
    }
  }

  /** The dense kernel adds to one array in every round, or writes one panel of it. */
  private void writeInPlace(PartialPricing pricing) {
    Effort writing = pricing.writing();
    script.add(Verb.ALLOCATE, RESULT, contract, pricing.allocating());
    if (rounds.count() > 1
        && mapping.mesh().size() > 1
        && writing.seconds() >= OVERLAP_SECONDS * (double) rounds.count()) {
      writeWhileFetching(writing);
    } else {
      beginRound();
      script.add(Verb.WRITE, RESULT, contract, writing);
      emptyPanels();
    }
    endRounds();
  }

  private void writeWhileFetching(Effort writing) {
    double inUse = writing.scratchBytes();
    for (Fetch panel : panels) {
      // The time of all fetches counts within the rounds.
      script.add(Verb.FETCH, panel.slot, panel.stage, panel.effort.memory());
      inUse += panel.effort.keptBytes();
    }
    script.beginRounds();
    script.add(Verb.START_WRITING, KERNEL, contract, new Effort(writing.seconds(), 0, inUse, 0));
    emptyPanels();
    fetch(Verb.FETCH_NEXT, panels);
    script.add(Verb.AWAIT, RESULT, contract, Effort.NONE);
    script.empty(KERNEL);
  }

  /** The sparse kernel makes a new partial result in every round. */
  private void mergeRounds(PartialPricing pricing) {
    if (rounds.count() == 1) {
      beginRound();
      script.add(Verb.MULTIPLY, RESULT, contract, pricing.multiplying());
    } else {
      script.add(Verb.RESERVE, RESULT, contract, pricing.allocating());
      makePiece(pricing);
      script.add(Verb.MERGE, RESULT, contract, pricing.merging());
      script.empty(PIECE);
    }
    endRounds();
    script.empty(KERNEL);
  }

  /** Every round makes a panel of the result, which is summed over the ranks at once. */
  private void collectPanels(PartialPricing pricing) {
    boolean sparse = task.product().sparseOutput();
    script.add(sparse ? Verb.RESERVE : Verb.ALLOCATE, RESULT, contract, pricing.allocating());
    makePiece(pricing);
    reduce(PIECE, pricing);
    script.add(sparse ? Verb.APPEND_PANEL : Verb.COPY_PANEL, RESULT, contract, pricing.placing());
    script.empty(PIECE);
    if (sparse) {
      endRounds();
      script.add(Verb.JOIN_PANELS, RESULT, contract, pricing.joining());
    }
  }

  private void makePiece(PartialPricing pricing) {
    Effort multiplying = pricing.multiplying();
    // Some of a sparse kernel's workspace, such as a transpose, stays cached on its inputs.
    double cached = task.product().drivers().isEmpty() ? 0 : multiplying.scratchBytes();
    script.add(Verb.RESERVE, KERNEL, contract, Effort.keeping(cached));
    beginRound();
    double scratch = multiplying.scratchBytes() - cached;
    Effort rest = new Effort(multiplying.seconds(), 0, multiplying.keptBytes(), scratch);
    script.add(Verb.MULTIPLY, PIECE, contract, rest);
    emptyPanels();
  }

  private void reduce(int slot, PartialPricing pricing) {
    if (reduction.isNeeded()) {
      script.add(Verb.REDUCE, slot, reduce, pricing.reducing());
    }
  }

  private void beginRound() {
    script.beginRounds();
    fetch(Verb.FETCH, panels);
  }

  private void fetch(Verb verb, List<Fetch> fetches) {
    for (Fetch fetch : fetches) {
      script.add(verb, fetch.slot, fetch.stage, fetch.effort);
    }
  }

  private void emptyPanels() {
    for (Fetch panel : panels) {
      script.empty(panel.slot);
    }
  }

  private void endRounds() {
    script.endRounds();
    for (int position = 0; position < feeds.size(); position++) {
      script.empty(FEEDS + position);
    }
  }

  /** Gives a replicated or plainly split result the mesh that users expect of one. */
  private Distribution tidy(Distribution result) {
    Mesh line = Mesh.line(task.problem().machine().ranks());
    Distribution replicated = Distribution.replicated(line, result.shape());
    if (result.isReplicated()) {
      return replicated;
    }
    boolean usersMesh =
        task.inputs().stream().anyMatch(input -> input.distribution().mesh().equals(result.mesh()));
    int axis = result.splitAxis().orElse(-1);
    int[] allAxes = IntStream.range(0, result.mesh().ndim()).toArray();
    if (usersMesh
        || axis < 0
        || result.placement(axis).kind() != Placement.Kind.BLOCKS
        || !Arrays.equals(result.placement(axis).meshAxes(), allAxes)) {
      return result;
    }
    return replicated.with(axis, Placement.blocks(line, result.placement(axis).boundaries(), 0));
  }
}
