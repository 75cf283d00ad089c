package dev.tartan.plan.internal;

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
import dev.tartan.plan.internal.sequence.KernelCost;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each action on the partial results of a step costs the fullest rank, taken by itself. */
final class PartialPricing {
  /** The bins of a reproducible sum: those of this rank, and their merger. */
  private static final long BINS_PER_ELEMENT = 48;

  private final Task task;
  private final Machine machine;
  private final Mapping mapping;
  private final Reduction reduction;
  private final Rounds rounds;
  private final List<Storage> fed;
  private final Storage result;
  private final int panelAxis;
  private final Product local;

  /** The partial result of one rank: of all rounds if they add up, else of one round. */
  private final Storage partial;

  PartialPricing(
      Task task,
      Mapping mapping,
      Reduction reduction,
      Rounds rounds,
      List<Storage> fed,
      Storage result) {
    this.task = task;
    this.machine = task.problem().machine();
    this.mapping = mapping;
    this.reduction = reduction;
    this.rounds = rounds;
    this.fed = fed;
    this.result = result;
    this.panelAxis = task.product().output().indexOf(rounds.label());
    this.local = localProduct();
    double density = Math.min(1, local.outputDensity(this::localExtent));
    double whole = task.product().outputDensity(task::extent);
    double allRounds = Math.max(density, Math.min(whole, density * (double) rounds.count()));
    this.partial =
        panelAxis >= 0
            ? task.output(rounds.evenPanelOf(reduction.partial(), panelAxis, 0), density)
            : task.output(reduction.partial(), allRounds);
  }

  /** Allocating the array that the rounds write, or setting its memory aside. */
  Effort allocating() {
    return Effort.keeping(panelAxis >= 0 ? result.shardBytes() : partial.shardBytes());
  }

  /** The kernel, when its output is there already. */
  Effort writing() {
    KernelCost cost = new KernelCost(machine, task.problem().arithmetic());
    double copies = castInputBytes() + maskingBytes();
    double seconds =
        cost.seconds(local, this::localExtent) + machine.seconds(Cost.MEMORY_BYTE, 2 * copies);
    double scratch = cost.scratchBytes(local, this::localExtent) + copies;
    return new Effort(seconds, 0, 0, scratch).times(rounds.count());
  }

  /** The kernel, when it makes a new partial result. */
  Effort multiplying() {
    return writing().and(Effort.keeping(partial.shardBytes()));
  }

  /** The kernel, when it makes a partial result for each of this rank's segments. */
  Effort summingEach(Segments segments) {
    long count = segments.count((long) localExtent(segments.label()));
    return writing().and(Effort.keeping(partial.shardBytes() * (double) count));
  }

  /** Adding up the sums of all ranks' segments. */
  Effort binning() {
    double bytes = partial.shardBytes();
    Effort reduce = reducing();
    return new Effort(reduce.seconds(), reduce.bytesReceived(), bytes, bytes * BINS_PER_ELEMENT);
  }

  /** Adding one round's partial result to the sum so far. A dense sum is updated in place. */
  Effort merging() {
    return partial.sparse() ? placing().and(rebuilding(partial)) : placing();
  }

  /**
   * Putting one round's part in its place. Beside a dense kernel that takes no time to speak of.
   */
  Effort placing() {
    double seconds =
        partial.sparse()
            ? machine.seconds(Cost.SPARSE_MOVE, partial.shardEntries())
            : machine.seconds(Cost.MEMORY_BYTE, 2 * partial.shardBytes());
    boolean counts = rounds.count() > 1 && !local.drivers().isEmpty();
    return counts ? new Effort(seconds, 0, 0, 0).times(rounds.count()) : Effort.NONE;
  }

  /** Joining the sparse panels. */
  Effort joining() {
    return rebuilding(result);
  }

  private static Effort rebuilding(Storage sparse) {
    double scratch = Traffic.mergeScratchBytes(sparse.shardEntries(), sparse);
    return new Effort(0, 0, sparse.shardBytes(), scratch);
  }

  /** Adding up the ranks' partial results: once, or each panel. */
  Effort reducing() {
    Storage sum =
        panelAxis < 0 ? result : result.in(rounds.evenPanelOf(result.distribution(), panelAxis, 0));
    Effort reduce =
        Traffic.reduce(partial, sum, reduction.group().parts(), reduction.scatters(), machine);
    // A sparse kernel's dense result may need a copy in the order that the exchange wants.
    boolean copies = !local.drivers().isEmpty() && !partial.sparse();
    return reduce
        .and(new Effort(0, 0, 0, copies ? partial.shardBytes() : 0))
        .times(panelAxis < 0 ? 1 : rounds.count());
  }

  private double castInputBytes() {
    double elements = 0;
    for (Storage input : fed) {
      elements += input.needsCast() ? input.shardEntries() : 0;
    }
    return elements * task.problem().arithmetic().elementBytes();
  }

  /** A dense kernel applies a mask afterwards, to a copy. */
  private double maskingBytes() {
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
}
