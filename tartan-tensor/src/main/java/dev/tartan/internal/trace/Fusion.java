package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pass that gathers nodes into loops. It goes from the outputs to the inputs, so at each node
 * it knows which loops need the value, and along which paths. The node is then computed again in
 * each of them, or else stored: by a loop that is there already, or by a new one.
 */
final class Fusion {
  /** Repeated work of this {@link Ancestry#cost} is cheaper than a store and a load. */
  private static final int REPEATED_COST = 12;

  /** The same for an array that broadcasting has blown up, whose memory counts too. */
  private static final int REPEATED_EXPANSION_COST = 96;

  /** A fold this short is used again while its terms are in the cache. */
  private static final double LONGEST_INNER_FOLD = 1 << 14;

  private static final int MOST_MEMBERS = 256;

  /** A unit in the making; one with no space is a primitive on its own. */
  private static final class Group {
    final @Nullable Distribution space;
    final Set<Node> members = new LinkedHashSet<>();
    final List<Node> stored = new ArrayList<>();
    final BitSet sources = new BitSet();
    final Set<Group> readers = new LinkedHashSet<>();
    boolean takesMore;

    Group(@Nullable Distribution space) {
      this.space = space;
    }

    long[] shape() {
      return requireNonNull(space).shape();
    }
  }

  /** A group needs a value along a path or, if that is null, as a whole tensor. */
  private record Use(Group group, @Nullable Path path) {}

  private final Ancestry ancestry;
  private final BitSet invariants;
  private final BitSet outputs = new BitSet();
  private final Map<Recorded, Set<Use>> uses = new HashMap<>();
  private final List<Group> groups = new ArrayList<>();

  private Fusion(Graph graph, BitSet invariants) {
    this.ancestry = new Ancestry(graph);
    this.invariants = invariants;
    graph.outputs().forEach(output -> outputs.set(output.slot));
  }

  /** Returns the units, in no order. Invariant values get units of their own, to be run once. */
  static List<Unit> of(Graph graph, BitSet invariants) {
    Fusion fusion = new Fusion(graph, invariants);
    graph.nodes().reversed().forEach(fusion::place);
    return fusion.groups.stream()
        .<Unit>map(
            group ->
                group.space == null
                    ? new Unit.Single(group.stored.getFirst())
                    : new Loop(group.members, group.stored.reversed()))
        .toList();
  }

  private void place(Node node) {
    List<Use> all = node.results.stream().flatMap(result -> usesOf(result).stream()).toList();
    List<Use> inLoops = all.stream().filter(use -> use.path != null).toList();
    boolean whole = all.isEmpty() || inLoops.size() < all.size() || outputs.get(node.result().slot);
    if (Fusibility.isConstant(node)
        || (Fusibility.isView(node)
            && inLoops.stream().allMatch(use -> through(node, use) != null))) {
      inLoops.forEach(use -> inline(node, use));
      if (whole) {
        alone(node, all.stream().filter(use -> use.path == null).toList());
      }
    } else if (!Fusibility.isComputable(node)) {
      alone(node, all);
    } else if (!whole && isWorthInlining(node, inLoops)) {
      inLoops.forEach(use -> inline(node, use));
    } else {
      store(node, all);
    }
  }

  private Set<Use> usesOf(Recorded value) {
    return uses.computeIfAbsent(value, _ -> new LinkedHashSet<>());
  }

  private static @Nullable Path through(Node view, Use use) {
    return requireNonNull(use.path).through(view, use.group.shape());
  }

  private boolean isWorthInlining(Node node, List<Use> inLoops) {
    Recorded value = node.result();
    boolean hoisted =
        invariants.get(value.slot) && inLoops.stream().anyMatch(use -> !isInvariant(use.group));
    if (node.primitive.mayFail()
        || node.primitive instanceof Update
        || (hoisted && !(ancestry.isExpansion(value) && ancestry.cost(value) <= REPEATED_COST))
        || inLoops.stream().anyMatch(use -> use.group.members.size() >= MOST_MEMBERS)) {
      return false;
    }
    if (node.primitive instanceof Fold) {
      return inLoops.size() == 1 && isAtHand(node, inLoops.getFirst());
    }
    for (Use use : inLoops) {
      long[] shape = use.group.shape();
      boolean repeats =
          requireNonNull(use.path).reached(shape)
              < Distributions.elements(requireNonNull(use.group.space));
      if (repeats
          && value.elements() > 1
          && !ancestry.followsFold(value)
          && ancestry.cost(value) > REPEATED_COST / 4) {
        return false;
      }
    }
    return (inLoops.size() - 1) * ancestry.cost(value)
        <= (ancestry.isExpansion(value) ? REPEATED_EXPANSION_COST : REPEATED_COST);
  }

  /** Returns whether a loop that computed the node would have the element that this use needs. */
  private static boolean isAtHand(Node node, Use use) {
    Distribution space = use.group.space;
    long[] own = Fusibility.space(node.primitive, node.operands).shape();
    if (space == null || !Arrays.equals(space.shape(), own)) {
      return false;
    }
    if (!(node.primitive instanceof Fold fold)) {
      return Path.identity(own).equals(use.path);
    }
    List<Integer> axes = fold.axes();
    return Path.folded(own, fold).equals(use.path)
        && !Fusibility.isCut(fold, space)
        && axes.getLast() - axes.getFirst() == axes.size() - 1
        && Distributions.elements(space) <= LONGEST_INNER_FOLD * node.result().elements();
  }

  private void inline(Node node, Use use) {
    use.group.members.add(node);
    long[] shape = use.group.shape();
    Path path =
        node.primitive instanceof ElementMap ? requireNonNull(use.path) : Path.identity(shape);
    for (Recorded operand : node.operands) {
      boolean isTarget =
          node.primitive instanceof Update && operand.equals(node.operands.getFirst());
      if (isTarget) {
        usesOf(operand).add(new Use(use.group, null));
      }
      if (!isTarget || operand.equals(node.operands.getLast())) {
        boolean views = node.primitive instanceof View || node.primitive instanceof Move;
        usesOf(operand)
            .add(
                new Use(
                    use.group, views ? through(node, use) : path.broadcastFrom(operand.shape())));
      }
    }
  }

  private void alone(Node node, List<Use> readers) {
    Group group = new Group(null);
    groups.add(group);
    group.stored.add(node);
    readers.forEach(use -> group.readers.add(use.group));
    node.operands.forEach(operand -> usesOf(operand).add(new Use(group, null)));
  }

  private void store(Node node, List<Use> readers) {
    Distribution space = Fusibility.space(node.primitive, node.operands);
    Group group =
        groups.reversed().stream()
            .filter(each -> mayJoin(node, space, readers, each))
            .findFirst()
            .orElse(null);
    if (group == null) {
      group = new Group(space);
      group.takesMore = !(node.primitive instanceof Update);
      groups.add(group);
    }
    group.stored.add(node);
    group.sources.or(ancestry.sources(node.result()));
    for (Use use : readers) {
      if (!use.group.equals(group)) {
        group.readers.add(use.group);
      }
    }
    inline(node, new Use(group, Path.identity(space.shape())));
  }

  private boolean mayJoin(Node node, Distribution space, List<Use> readers, Group group) {
    if (!group.takesMore
        || node.primitive instanceof Update
        || !space.equals(group.space)
        || !group.stored.getFirst().world().equals(node.world())
        || group.members.size() >= MOST_MEMBERS
        || isInvariant(group) != invariants.get(node.result().slot)
        || !group.sources.intersects(ancestry.sources(node.result()))) {
      return false;
    }
    Set<Group> seen = new HashSet<>();
    return readers.stream()
        .allMatch(
            use ->
                use.group.equals(group) ? isAtHand(node, use) : !leadsTo(use.group, group, seen));
  }

  private static boolean leadsTo(Group from, Group goal, Set<Group> seen) {
    Deque<Group> open = new ArrayDeque<>(List.of(from));
    while (!open.isEmpty() && !seen.contains(goal)) {
      Group next = open.pop();
      if (seen.add(next)) {
        open.addAll(next.readers);
      }
    }
    return seen.contains(goal);
  }

  private boolean isInvariant(Group group) {
    return invariants.get(group.stored.getFirst().result().slot);
  }
}
