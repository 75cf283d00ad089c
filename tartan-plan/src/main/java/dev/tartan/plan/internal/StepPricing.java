package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.mapping.Segments;
import dev.tartan.plan.internal.program.Assembly;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.sequence.KernelCost;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays out one way to run a product as stages, each with its time, traffic and memory. */
final class StepPricing {
  private static final long BINS_PER_ELEMENT = 48;

  private final Task task;
  private final Machine machine;
  private final int elementBytes;
  private final Mapping mapping;
  private final Reduction reduction;
  private final Rounds rounds;

  private final List<Feed> feeds = new ArrayList<>();
  private final List<Storage> fed = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();
  // The moved inputs; panels count twice, since the next arrives while this one is multiplied.
  private double fedBytes;
  // The scratch of the exchange that runs beside the kernel.
  private double overlappedBytes;

  private StepPricing(Task task, Mapping mapping, Reduction reduction, Rounds rounds) {
    this.task = task;
    this.machine = task.problem().machine();
    this.elementBytes = task.problem().arithmetic().elementBytes();
    this.mapping = mapping;
    this.reduction = reduction;
    this.rounds = rounds;
  }

  static Step price(Task task, Mapping mapping, Reduction reduction, Rounds rounds) {
    return new StepPricing(task, mapping, reduction, rounds).build();
  }

  private Step build() {
    task.inputs().forEach(this::feed);
    Product product = task.product();
    Distribution summed = reduction.result();
    Storage result = output(tidy(summed), product.outputDensity(task::extent));
    Step.Kernel kernel = kernel();
    Assembly assembly = assembly(kernel);
    if (assembly == Assembly.VIEW) {
      double seconds = machine.seconds(Cost.CALL, 1);
      stage(Stage.Kind.CONTRACT, task.resultId(), new Effort(seconds, 0, 0, 0), fedBytes);
    } else {
      contractAndReduce(assembly, result);
    }
    return new Step(
        List.copyOf(feeds),
        kernel,
        assembly,
        mapping,
        rounds,
        reduction,
        task.segments(),
        new Operand(task.resultId(), product.output(), result),
        kernel == Step.Kernel.VIEW ? 0 : product.flops(task::extent),
        List.copyOf(stages));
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

  private Assembly assembly(Step.Kernel kernel) {
    boolean dense = kernel == Step.Kernel.DENSE;
    if (kernel == Step.Kernel.VIEW) {
      return Assembly.VIEW;
    }
    if (task.segments() != null) {
      return Assembly.SEGMENTS;
    }
    if (!task.product().output().contains(rounds.label())) {
      return dense ? Assembly.ADDED : rounds.count() > 1 ? Assembly.MERGED : Assembly.ONE_BLOCK;
    }
    if (task.product().sparseOutput()) {
      return Assembly.PANELS_JOINED;
    }
    return dense && !reduction.isNeeded() ? Assembly.PANELS_IN_PLACE : Assembly.PANELS_COPIED;
  }

  private void feed(Operand input) {
    Distribution target = mapping.distribute(input.labels(), input.distribution());
    int panelAxis = input.labels().indexOf(rounds.label());
    Feed feed = new Feed(input, target, panelAxis, false);
    Effort effort = Traffic.move(input.storage(), target, machine);
    Storage arrived = input.storage().in(target);
    if (feed.inPanels()) {
      Effort direct = panelEffort(feed);
      Feed spreading = new Feed(input, target, panelAxis, true);
      Effort spread = Distributions.replicas(target) > 2 ? panelEffort(spreading) : direct;
      boolean spreads = spread.seconds() < direct.seconds();
      feed = spreads ? spreading : feed;
      Effort all = (spreads ? spread : direct).times(rounds.count());
      // A rank that owns a panel does not receive it, so the whole transfer is the better count.
      boolean exact = !spreads && target.placement(panelAxis).parts() == 1;
      double received = exact ? effort.bytesReceived() : all.bytesReceived();
      effort = new Effort(all.seconds(), received, 2 * all.keptBytes(), all.scratchBytes());
      overlappedBytes = Math.max(overlappedBytes, effort.scratchBytes());
      arrived = input.storage().in(rounds.evenPanelOf(target, panelAxis, 0));
    }
    feeds.add(effort.seconds() > 0 ? feed.reachedBy(sparsePartner(feed)) : feed);
    fed.add(arrived);
    if (effort.seconds() > 0) {
      stage(Stage.Kind.MOVE, input.id(), effort, fedBytes);
    }
    fedBytes += effort.keptBytes();
  }

  /**
   * For a split dense input that every rank needs, the position of a sparse factor that picks along
   * its cut axis, and else -1. A banded matrix then fetches a halo. The entries decide how much
   * that is, so the whole input is the stage's bound.
   */
  private int sparsePartner(Feed feed) {
    Operand value = feed.value();
    Distribution source = value.distribution();
    int axis = source.splitAxis().orElse(-1);
    if (task.product().drivers().isEmpty()
        || rounds.label() >= 0
        || value.id() == Operand.MASK
        || value.storage().sparse()
        || !feed.target().isReplicated()
        || axis < 0
        || source.placement(axis).kind() != Placement.Kind.BLOCKS
        || Distributions.replicas(source) > 1
        || mapping.cuts().containsKey(value.labels().get(axis))) {
      return -1;
    }
    for (int position = 0; position < task.inputs().size(); position++) {
      Operand other = task.inputs().get(position);
      if (other.id() != Operand.MASK
          && other.storage().sparse()
          && other.labels().contains(value.labels().get(axis))) {
        return position;
      }
    }
    return -1;
  }

  private Effort panelEffort(Feed feed) {
    List<Distribution> route = feed.route(rounds, 0);
    Storage whole = feed.value().storage();
    Storage panel = whole.in(route.getFirst());
    Effort effort = Effort.NONE;
    if (whole.sparse()) {
      // Unlike a dense panel, a sparse one is no view: it is picked out of the whole shard.
      double seconds = machine.seconds(Cost.SPARSE_ENTRY, whole.shardEntries());
      effort = new Effort(seconds, 0, panel.shardBytes(), 0);
    }
    for (Distribution hop : route.subList(1, route.size())) {
      Effort move = Traffic.move(panel, hop, machine);
      effort = move.equals(Effort.NONE) ? effort : effort.then(move);
      panel = panel.in(hop);
    }
    return effort;
  }

  private void contractAndReduce(Assembly assembly, Storage result) {
    int panelAxis = task.product().output().indexOf(rounds.label());
    Product local = localProduct();
    KernelCost cost = new KernelCost(machine, task.problem().arithmetic());
    Storage partial = partial(local, panelAxis);
    double copies = copiedInputBytes() + maskingBytes(partial);
    double seconds =
        cost.seconds(local, this::localExtent) + machine.seconds(Cost.MEMORY_BYTE, 2 * copies);
    double scratch =
        cost.scratchBytes(local, this::localExtent)
            + copies
            + overlappedBytes
            + segmentBytes(partial)
            + assembly.mergingBytes(partial, result);
    if (rounds.count() > 1 && !local.drivers().isEmpty()) {
      seconds += mergeSeconds(partial);
    }
    double assembled = assembly.growingBytes(result);
    Effort kernel = new Effort(seconds, 0, assembly.writtenBytes(partial), scratch);
    stage(Stage.Kind.CONTRACT, task.resultId(), kernel.times(rounds.count()), fedBytes + assembled);
    if (reduction.isNeeded()) {
      Storage sum = panelAxis < 0 ? result : panelOf(result, panelAxis);
      Effort reduce =
          Traffic.reduce(partial, sum, reduction.group().parts(), reduction.scatters(), machine);
      // A sparse kernel's dense result may need a copy in the order that the exchange wants.
      int copiesHeld = local.drivers().isEmpty() || partial.sparse() ? 1 : 2;
      double held = copiesHeld * partial.shardBytes() + (panelAxis < 0 ? 0 : fedBytes + assembled);
      stage(
          Stage.Kind.REDUCE,
          task.resultId(),
          reduce.times(panelAxis < 0 ? 1 : rounds.count()),
          held);
    }
  }

  /** The partial result of one rank: of all rounds if they add up, else of one round. */
  private Storage partial(Product local, int panelAxis) {
    double density = Math.min(1, local.outputDensity(this::localExtent));
    if (panelAxis >= 0) {
      return output(rounds.evenPanelOf(reduction.partial(), panelAxis, 0), density);
    }
    double whole = task.product().outputDensity(task::extent);
    double allRounds = Math.max(density, Math.min(whole, density * (double) rounds.count()));
    return output(reduction.partial(), allRounds);
  }

  /** The sum of each segment, and the bins that add them: those of this rank, and their merger. */
  private double segmentBytes(Storage partial) {
    Segments segments = task.segments();
    return segments == null
        ? 0
        : partial.shardBytes()
            * (double) (segments.count((long) localExtent(segments.label())) + BINS_PER_ELEMENT);
  }

  private Storage panelOf(Storage whole, int axis) {
    return whole.in(rounds.evenPanelOf(whole.distribution(), axis, 0));
  }

  private double mergeSeconds(Storage partial) {
    return partial.sparse()
        ? machine.seconds(Cost.SPARSE_MOVE, partial.shardEntries())
        : machine.seconds(Cost.MEMORY_BYTE, 2 * partial.shardBytes());
  }

  private double copiedInputBytes() {
    return fed.stream().filter(Storage::needsCast).mapToDouble(Storage::shardEntries).sum()
        * elementBytes;
  }

  /** A dense kernel applies a mask afterwards, to a copy. */
  private double maskingBytes(Storage partial) {
    boolean masked = task.inputs().getLast().id() == Operand.MASK;
    return masked && task.product().drivers().isEmpty() ? 2 * partial.shardBytes() : 0;
  }

  /** The product as the fullest rank sees it in one round. */
  private Product localProduct() {
    Product product = task.product();
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < fed.size(); i++) {
      double elements =
          Math.clamp(Distributions.largestShard(fed.get(i).distribution()), 1, Labels.LARGEST_SIZE);
      terms.add(task.inputs().get(i).term().withDensity(fed.get(i).shardEntries() / elements));
    }
    @Nullable Term pattern = product.pattern() == null ? null : terms.getLast();
    List<Term> inputs = terms.subList(0, product.inputs().size());
    return new Product(inputs, pattern, product.output(), product.sparseOutput());
  }

  private double localExtent(int label) {
    Placement cut = mapping.placement(label, task.problem().equation().extent(label));
    return (double)
        (label == rounds.label() ? Math.ceilDiv(rounds.length(), cut.parts()) : cut.largestPart());
  }

  private Storage output(Distribution distribution, double density) {
    double elements = Math.min(Labels.LARGEST_SIZE, Distributions.elements(distribution));
    return task.product().sparseOutput()
        ? Storage.sparse(distribution, elementBytes, elements * density)
        : Storage.dense(distribution, elementBytes, false);
  }

  /** Gives a replicated or plainly split result the mesh that users expect of one. */
  private Distribution tidy(Distribution result) {
    Mesh line = Mesh.line(machine.ranks());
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

  private void stage(Stage.Kind kind, int subject, Effort effort, double otherBytes) {
    stages.add(Stage.of(kind, subject, effort, task.heldBytes() + otherBytes));
  }
}
