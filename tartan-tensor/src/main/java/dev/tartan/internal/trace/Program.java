package dev.tartan.internal.trace;

import dev.tartan.internal.op.Fold;
import dev.tartan.layout.Distribution;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A graph's units in the order in which they run, with the values that die at each. */
final class Program {
  /**
   * A unit in its place.
   *
   * @param once whether it need only run in the first step of a {@code repeat}
   * @param dying the values that nothing needs afterwards
   */
  record Step(Unit unit, boolean once, List<Recorded> dying, @Nullable LoopRunner runner) {}

  final Graph graph;
  final List<Step> steps;

  /** The values that last from step to step. */
  final BitSet invariants;

  /**
   * The rims that loops have asked of tensors, by distribution, so that new ones get room for them.
   */
  final Map<Distribution, Fitting.Rim> rims = new ConcurrentHashMap<>();

  /** Plans a pruned and lowered graph, for one step or for {@code repeated} ones. */
  Program(Graph graph, boolean repeated) {
    this.graph = graph;
    this.invariants = repeated ? graph.invariants() : new BitSet();
    List<Unit> order = order(Fusion.of(graph, invariants));
    Set<Recorded> needed = new HashSet<>(graph.outputs());
    for (Unit unit : order) {
      if (!invariants.get(unit.writes().getFirst().slot)) {
        unit.reads().stream().filter(read -> invariants.get(read.slot)).forEach(needed::add);
      }
    }
    Deque<Step> planned = new ArrayDeque<>();
    for (Unit unit : order.reversed()) {
      List<Recorded> dying =
          Stream.concat(unit.reads().stream(), unit.writes().stream())
              .filter(value -> !needed.contains(value))
              .distinct()
              .toList();
      needed.addAll(dying);
      planned.addFirst(
          new Step(
              unit,
              invariants.get(unit.writes().getFirst().slot),
              dying,
              unit instanceof Loop loop ? new LoopRunner(loop) : null));
    }
    this.steps = List.copyOf(planned);
  }

  /**
   * Keeps the order of recording as far as the dependencies allow, but runs folds over cut axes one
   * after another where it can, so that one collective finishes them all.
   */
  private static List<Unit> order(List<Unit> units) {
    List<Unit> waiting = new ArrayList<>(units);
    waiting.sort(Comparator.comparingInt(unit -> unit.writes().getLast().slot));
    Set<Recorded> missing = new HashSet<>();
    waiting.forEach(unit -> missing.addAll(unit.writes()));
    Set<Recorded> partial = new HashSet<>();
    List<Unit> order = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Unit next =
          waiting.stream()
              .filter(unit -> Collections.disjoint(missing, unit.reads()))
              .findFirst()
              .orElseThrow();
      if (!Collections.disjoint(partial, next.reads())) {
        next =
            waiting.stream()
                .filter(
                    unit ->
                        !partials(unit).isEmpty()
                            && Collections.disjoint(missing, unit.reads())
                            && Collections.disjoint(partial, unit.reads()))
                .findFirst()
                .orElse(next);
      }
      if (!Collections.disjoint(partial, next.reads())) {
        partial.clear();
      }
      partial.addAll(partials(next));
      next.writes().forEach(missing::remove);
      waiting.remove(next);
      order.add(next);
    }
    return order;
  }

  /** Returns the values of which a unit is forecast to leave each rank only a part. */
  static List<Recorded> partials(Unit unit) {
    return !(unit instanceof Loop loop)
        ? List.of()
        : loop.stored.stream()
            .filter(
                node ->
                    node.primitive instanceof Fold fold
                        && Fusibility.isCut(fold, Fusibility.space(fold, node.operands)))
            .map(Node::result)
            .toList();
  }
}
