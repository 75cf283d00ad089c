package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.order.ContractionOrder;
import dev.tartan.plan.internal.program.Units;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Lines up the factors' tiles, orders the pairwise products, and plans each. */
public final class TiledPlanner {
  private final TiledProblem problem;
  private final Equation equation;
  private final List<Segments> byLabel = new ArrayList<>();
  private final List<TiledTerm> terms = new ArrayList<>();
  private final List<TiledProgram.Step> steps = new ArrayList<>();

  /** By term, the factors whose product it is. */
  private final List<List<TiledTerm>> origins = new ArrayList<>();

  private final Set<Integer> unused = new HashSet<>();

  private TiledPlanner(TiledProblem problem) {
    this.problem = problem;
    this.equation =
        Equation.of(
            problem.spec(),
            problem.factors().stream().map(each -> each.distribution().shape()).toList());
    if (equation.spreads()) {
      throw equation.error(
          "tiled tensors do not go with a repeated output index; call toDense() on them first");
    }
  }

  public static TiledProgram plan(TiledProblem problem) {
    TiledProgram program = new TiledPlanner(problem).run();
    if (program.peakBytesPerRank() > problem.memoryBytes()) {
      throw program
          .equation()
          .error(
              "it needs %s on a rank, but the memory budget is %s"
                  .formatted(
                      Units.bytes((double) program.peakBytesPerRank()),
                      Units.bytes((double) problem.memoryBytes())));
    }
    return program;
  }

  private TiledProgram run() {
    requireTargetFits();
    partition();
    int count = problem.factors().size();
    for (int i = 0; i < count; i++) {
      terms.add(input(i));
      origins.add(List.of(terms.getLast()));
      unused.add(i);
    }
    if (count > 1) {
      multiplyAll(count);
    } else if (equation.input(0).count() != equation.output().count()) {
      add(0, -1, equation.output());
    }
    return new TiledProgram(problem, equation, List.copyOf(terms), List.copyOf(steps), endsDense());
  }

  private void requireTargetFits() {
    Distribution target = problem.target();
    long[] shape = equation.shape(equation.output());
    if (target != null
        && (!Arrays.equals(shape, target.shape())
            || target.mesh().size() != problem.machine().ranks())) {
      throw equation.error(
          "the result has shape %s on %d ranks, but the addend or chosen distribution has shape %s on %d"
              .formatted(
                  Arrays.toString(shape),
                  problem.machine().ranks(),
                  Arrays.toString(target.shape()),
                  target.mesh().size()));
    }
  }

  /** Finds the coarsest partition of each label that suits every tiled factor and its symmetry. */
  private void partition() {
    IntStream.range(0, equation.labelCount())
        .forEach(label -> byLabel.add(Segments.ofSizes(equation.extent(label))));
    Set<Integer> tiled = new HashSet<>();
    boolean symmetric = false;
    for (List<Segments> last = null; !byLabel.equals(last); ) {
      last = List.copyOf(byLabel);
      for (int i = 0; i < problem.factors().size(); i++) {
        Tiling tiling = problem.factors().get(i).tiling();
        if (tiling != null) {
          refine(equation.input(i), tiling.structure().axes());
          refine(equation.input(i), tiling.structure().symmetry().align(axes(i)));
          equation.input(i).stream().forEach(tiled::add);
          symmetric |= !tiling.structure().symmetry().isTrivial();
        }
      }
    }
    for (int label = 0; label < byLabel.size(); label++) {
      byLabel.set(
          label, tiled.contains(label) ? byLabel.get(label) : byLabel.get(label).cut(symmetric));
    }
  }

  private void refine(Labels labels, List<Segments> axes) {
    for (int axis = 0; axis < axes.size(); axis++) {
      byLabel.set(labels.get(axis), byLabel.get(labels.get(axis)).refine(axes.get(axis)));
    }
  }

  private List<Segments> axes(int factor) {
    return equation.input(factor).stream().mapToObj(byLabel::get).toList();
  }

  private TiledTerm input(int position) {
    TiledProblem.Factor factor = problem.factors().get(position);
    Tiling own = factor.tiling();
    Structure structure =
        own == null ? Structure.full(axes(position)) : own.structure().refined(axes(position));
    Tiling tiling =
        own != null && structure.equals(own.structure())
            ? own
            : Tiling.balanced(structure, problem.machine().ranks());
    return new TiledTerm(tiling, equation.input(position), factor.complex(), factor.identity());
  }

  private void multiplyAll(int count) {
    // The terms by the numbers that the order gives them.
    List<Integer> numbered = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Labels needed = needed(i, i);
      numbered.add(needed.containsAll(terms.get(i).labels()) ? i : add(i, -1, needed));
    }
    ContractionOrder order =
        ContractionOrder.find(
            numbered.stream().map(i -> terms.get(i).labels().toArray()).toArray(int[][]::new),
            equation.output().toArray(),
            byLabel.stream().mapToDouble(Segments::extent).toArray());
    for (ContractionOrder.Pair pair : order.pairs()) {
      int first = numbered.get(Math.min(pair.left(), pair.right()));
      int second = numbered.get(Math.max(pair.left(), pair.right()));
      Labels output = unused.size() == 2 ? equation.output() : needed(first, second);
      boolean swaps =
          terms.get(second).tiling().totalHeld() > terms.get(first).tiling().totalHeld();
      numbered.add(swaps ? add(second, first, output) : add(first, second, output));
    }
  }

  /** Returns the labels of two terms that the output or another term has. */
  private Labels needed(int first, int second) {
    return Labels.NONE
        .union(terms.get(first).labels())
        .union(terms.get(second).labels())
        .filter(
            label ->
                equation.output().contains(label)
                    || unused.stream()
                        .anyMatch(
                            i ->
                                i != first
                                    && i != second
                                    && terms.get(i).labels().contains(label)));
  }

  /** Plans a product, whose right term is the number one if negative, and returns its number. */
  private int add(int left, int right, Labels output) {
    TiledTerm a = terms.get(left);
    TiledTerm b = right < 0 ? TiledTerm.one(problem.machine().ranks()) : terms.get(right);
    List<TiledTerm> factors = new ArrayList<>(origins.get(left));
    factors.addAll(right < 0 ? List.of() : origins.get(right));
    origins.add(factors);
    // Several steps may restore a symmetry that each breaks, as when every axis changes its basis.
    Set<Mirror> known =
        factors.size() > 2
            ? new ProductSymmetry(factors, output, Labels.NONE, byLabel.size()).ofResult()
            : Set.of();
    Assignment assignment =
        Assignment.best(new BlockProduct(a, b, output, byLabel, known), problem);
    int number = terms.size();
    terms.add(new TiledTerm(assignment.result(), output, a.complex() || b.complex(), number));
    steps.add(new TiledProgram.Step(left, right, assignment));
    unused.removeAll(List.of(left, right));
    unused.add(number);
    return number;
  }

  /**
   * A dense factor makes the result dense, unless it only scales blocks or leaves a symmetry or
   * sectors.
   */
  private boolean endsDense() {
    Structure result = terms.getLast().structure();
    if (problem.dense() || result.ndim() == 0) {
      return true;
    }
    return result.symmetry().isTrivial()
        && result.sectors() == null
        && IntStream.range(0, problem.factors().size())
            .filter(i -> problem.factors().get(i).tiling() == null && equation.input(i).count() > 0)
            .anyMatch(i -> result.isFull() || !equation.output().containsAll(equation.input(i)));
  }
}
