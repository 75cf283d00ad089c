package dev.tartan.plan.internal.order;

import java.util.Random;

/** Simulated annealing on a tree, by rotations that turn {@code (a b) c} into {@code (a c) b}. */
final class Annealing {
  private static final double HOT = 0.5;
  private static final double COLD = 20;

  private Annealing() {}

  /** Tries a rotation at every inner node {@code sweeps} times while cooling. */
  static void run(Tree tree, int sweeps, Random random) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      double coldness = HOT + (COLD - HOT) * sweep / sweeps;
      for (int node = tree.leaves; node <= tree.root(); node++) {
        tryRotation(tree, node, coldness, random);
      }
    }
  }

  private static void tryRotation(Tree tree, int node, double coldness, Random random) {
    int choice = random.nextInt(4);
    boolean intoLeft =
        tree.isLeaf(tree.right[node]) || (choice < 2 && !tree.isLeaf(tree.left[node]));
    int inner = intoLeft ? tree.left[node] : tree.right[node];
    if (tree.isLeaf(inner)) {
      return;
    }
    int c = intoLeft ? tree.right[node] : tree.left[node];
    int a = choice % 2 == 0 ? tree.left[inner] : tree.right[inner];
    int b = choice % 2 == 0 ? tree.right[inner] : tree.left[inner];
    long[][] labels = tree.labels;
    long[] joined = new long[labels[a].length];
    for (int word = 0; word < joined.length; word++) {
      joined[word] = (labels[a][word] | labels[c][word]) & (labels[b][word] | labels[node][word]);
    }
    double innerCost = tree.costOf(labels[a], labels[c], joined);
    double outerCost = tree.costOf(joined, labels[b], labels[node]);
    // The ratio, not the difference: cheap corners of the tree then cool with the dear ones.
    double ratio = (innerCost + outerCost) / (tree.cost[inner] + tree.cost[node]);
    if (ratio <= 1 || coldness * StrictMath.log(ratio) < -StrictMath.log(random.nextDouble())) {
      tree.set(inner, a, c, joined, innerCost);
      tree.set(node, inner, b, labels[node], outerCost);
    }
  }
}
