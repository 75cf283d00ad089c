package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Covers a program with passes over its space. Folds over one axis that a tile can hold whole are
 * done inside the tiles. Any other fold that later steps use goes to a temporary, in an earlier
 * pass. The outputs that may overwrite inputs are written by the last pass.
 */
final class PassPlanner {
  /** An input that lanes cannot read where it lies is rearranged once, if it is read this often. */
  private static final int REREADS = 4;

  private static final long SMALLEST_REARRANGED_PASS = 1 << 12;
  private static final long LARGEST_REARRANGED_INPUT = 1 << 21;

  private static final int OUTPUT_LEVEL = Integer.MAX_VALUE - 1;

  /** What the sinks of one pass share. A pass reads only temporaries of lower levels. */
  private record Group(int level, long domain, long folded) {}

  private final Space space;
  private final Graph graph;
  private final Extras extras;
  private final List<Pass> passes = new ArrayList<>();
  private final Map<Group, List<Sink>> groups = new LinkedHashMap<>();

  /** For each value, the axes that a pass must cover to compute it. */
  private final long[] needs;

  private final int[] levels;

  /** The axis that is folded inside tiles, as a set, which may be empty. */
  private long inTile;

  PassPlanner(Graph graph) {
    this.graph = graph;
    space = graph.space;
    extras = new Extras(space);
    needs = new long[graph.steps.size()];
    levels = new int[needs.length];
  }

  BoundLoop plan() {
    List<Integer> wanted = graph.outputs.stream().map(Sink::value).toList();
    storeConstants(graph.neededFor(wanted));
    List<Integer> values = graph.neededFor(wanted);
    boolean[] feeds = new boolean[needs.length];
    for (int value : values) {
      graph.steps.get(value).operands().forEach(operand -> feeds[operand] = true);
    }
    for (Sink output : graph.outputs) {
      feeds[output.value()] |= output.target().axes != graph.varies[output.value()];
    }
    values.forEach(value -> place(value, feeds[value]));
    graph.outputs.forEach(output -> write(output.value(), output.target(), feeds[output.value()]));
    List<Group> order = new ArrayList<>(groups.keySet());
    order.sort(Comparator.comparingInt(Group::level));
    joinLast(order);
    order.forEach(group -> addPass(group, groups.getOrDefault(group, List.of())));
    return new BoundLoop(space.views.size(), extras, passes);
  }

  private void storeConstants(List<Integer> values) {
    for (int value : values) {
      Step step = graph.steps.get(value);
      if (step.action() instanceof Step.Constant constant) {
        graph.stored.put(value, extras.constant(constant, step.type()));
      } else if (step.action() instanceof Step.Fold(Op op, _)) {
        if (graph.foldedBy(value) == 0) {
          graph.steps.set(value, new Step(new Step.Cast(), step.type(), step.operands()));
        } else if (space.size(graph.foldedBy(value)) == 0) {
          Step.Constant identity = Values.constantOf(Folds.identity(op, step.type()));
          graph.stored.put(value, extras.constant(identity, step.type()));
        }
      }
    }
  }

  private void place(int value, boolean feeds) {
    View view = graph.stored.get(value);
    if (view != null) {
      needs[value] = view.axes;
      return;
    }
    Step step = graph.steps.get(value);
    long folded = graph.foldedBy(value);
    needs[value] = folded;
    for (int operand : step.operands()) {
      needs[value] |= needs[operand];
      levels[value] = Math.max(levels[value], levels[operand]);
    }
    if (!feeds || !(step.action() instanceof Step.Fold(Op op, _))) {
      return;
    }
    // A fold that does not span the space would be repeated for every tile that it does not span.
    boolean spans = (graph.varies[value] | folded) == space.all() && space.size(space.all()) > 0;
    if (spans && (inTile == 0 ? Grid.holdsWhole(space, folded) : inTile == folded)) {
      inTile = folded;
      return;
    }
    View temporary = extras.temporary(step.type(), graph.varies[value], Space.NO_COLUMNS);
    add(new Group(++levels[value], needs[value], folded), new Sink(step.operand(), temporary, op));
    graph.stored.put(value, temporary);
    needs[value] = temporary.axes;
  }

  private void write(int value, View view, boolean feeds) {
    Step step = graph.steps.get(value);
    if (!feeds
        && !graph.stored.containsKey(value)
        && step.action() instanceof Step.Fold(Op op, _)) {
      Group group = new Group(OUTPUT_LEVEL, needs[value], graph.foldedBy(value));
      add(group, new Sink(step.operand(), view, op));
    } else {
      long domain = needs[value] | view.axes;
      int level = domain == space.all() ? OUTPUT_LEVEL + 1 : OUTPUT_LEVEL;
      add(new Group(level, domain, 0), new Sink(value, view, null));
    }
  }

  private void add(Group group, Sink sink) {
    groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(sink);
  }

  /** Lets the last pass also do one group of folds over the whole space. */
  private void joinLast(List<Group> order) {
    Group last = new Group(OUTPUT_LEVEL + 1, space.all(), 0);
    List<Sink> plain = groups.get(last);
    for (Group group : order) {
      if (plain != null && group.level == OUTPUT_LEVEL && group.domain == last.domain) {
        plain.forEach(sink -> add(group, sink));
        order.remove(group);
        order.set(order.size() - 1, group);
        return;
      }
    }
  }

  private void addPass(Group group, List<Sink> sinks) {
    List<Integer> values = graph.neededFor(sinks.stream().map(Sink::value).toList());
    Map<Integer, View> reads = new HashMap<>();
    long whole = 0;
    for (int value : values) {
      View view = graph.stored.get(value);
      if (view != null) {
        reads.put(value, view);
      } else {
        whole |= graph.foldedBy(value);
      }
    }
    List<View> fixed = new ArrayList<>(sinks.stream().map(Sink::target).toList());
    reads.values().stream().filter(view -> !isReread(view, group)).forEach(fixed::add);
    Grid grid = new Grid(space, group.domain, group.folded, whole, fixed, values.size());
    reads.replaceAll(
        (value, view) ->
            isReread(view, group) && !grid.isPacked && !view.suitsLanesAlong(grid.columnAxis)
                ? rearranged(value, view, grid.columnAxis)
                : view);
    passes.add(new TilePlanner(graph, grid, reads).plan(values, sinks));
  }

  private boolean isReread(View view, Group group) {
    long size = space.size(view.axes);
    return size <= LARGEST_REARRANGED_INPUT
        && space.size(group.domain) >= Math.max(SMALLEST_REARRANGED_PASS, REREADS * size);
  }

  private View rearranged(int value, View view, int innermost) {
    View copy = extras.temporary(view.type, view.axes, innermost);
    addPass(new Group(0, view.axes, 0), List.of(new Sink(value, copy, null)));
    return copy;
  }
}
