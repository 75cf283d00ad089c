package dev.tartan.plan.internal.order;

import java.util.Random;

/**
 * Refines greedy trees by annealing and reconfiguration, for as long as the contraction's own cost
 * makes that worthwhile. Effort is counted in moves, never in time, so that all ranks agree.
 */
final class OrderSearch {
  private static final int MAX_OPTIMAL_OPERANDS = 12;
  private static final int SUBTREE_PIECES = 8;

  /** Among orders of nearly equal flops, the one that writes least runs fastest. */
  private static final double WRITE_COST = 4;

  /** About as long as one annealing move takes, so the search costs no more than the work. */
  private static final double FLOPS_PER_MOVE = 1000;

  private static final double MAX_MOVES = 2e7;
  private static final int FIRST_SWEEPS = 100;
  private static final int MAX_SWEEPS = 3200;

  private final Network network;

  /** {@link Random}'s sequence is specified, so it is the same on every JVM. */
  private final Random random = new Random(1);

  OrderSearch(Network network) {
    this.network = network;
  }

  Tree run() {
    int operands = network.operands.length;
    if (operands <= MAX_OPTIMAL_OPERANDS) {
      Tree tree = Greedy.build(new Tree(network, 0), () -> 1);
      if (operands > 2) {
        Reconfiguration.optimize(tree, tree.root(), operands);
      }
      return tree;
    }
    Tree best = reconfigure(Greedy.build(new Tree(network, WRITE_COST), () -> 1));
    double moves = 0;
    int sweeps = FIRST_SWEEPS;
    for (int round = 0; moves < Math.min(MAX_MOVES, best.totalCost() / FLOPS_PER_MOVE); round++) {
      Tree tree = round % 2 == 0 ? best.copy() : randomStart();
      Annealing.run(tree, sweeps, random);
      reconfigure(tree);
      if (tree.totalCost() < best.totalCost()) {
        best = tree;
      }
      moves += (double) sweeps * operands;
      sweeps = Math.min(2 * sweeps, MAX_SWEEPS);
    }
    return best;
  }

  private Tree randomStart() {
    return Greedy.build(new Tree(network, WRITE_COST), () -> 0.5 + random.nextDouble());
  }

  /** Optimises small subtrees until that gains under a hundredth. */
  private static Tree reconfigure(Tree tree) {
    double before;
    do {
      before = tree.totalCost();
      for (int node = tree.leaves; node <= tree.root(); node++) {
        if (tree.cost[node] * tree.leaves * 100 >= before) {
          Reconfiguration.optimize(tree, node, SUBTREE_PIECES);
        }
      }
    } while (tree.totalCost() < 0.99 * before);
    return tree;
  }
}
