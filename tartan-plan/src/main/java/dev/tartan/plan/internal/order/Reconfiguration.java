package dev.tartan.plan.internal.order;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * Replaces the top of a subtree by the cheapest way to contract the same few tensors, found by
 * dynamic programming over their subsets.
 */
final class Reconfiguration {
  private final Tree tree;
  private final int top;
  private final List<Integer> pieces = new ArrayList<>();
  private final Deque<Integer> innerNodes = new ArrayDeque<>();

  /** For each label, the set of pieces that carry it. */
  private final int[] carriers;

  private final int[] bestPart;

  private Reconfiguration(Tree tree, int top, int maxPieces) {
    this.tree = tree;
    this.top = top;
    pieces.add(top);
    while (pieces.size() < maxPieces) {
      Integer dearest =
          Collections.max(pieces, Comparator.comparingDouble(node -> tree.cost[node]));
      if (tree.isLeaf(dearest)) {
        break;
      }
      pieces.remove(/* element */ dearest);
      innerNodes.add(dearest);
      pieces.add(tree.left[dearest]);
      pieces.add(tree.right[dearest]);
    }
    carriers = new int[tree.network.labelCount()];
    for (int piece = 0; piece < pieces.size(); piece++) {
      for (int label = 0; label < carriers.length; label++) {
        carriers[label] |= Network.contains(tree.labels[pieces.get(piece)], label) ? 1 << piece : 0;
      }
    }
    bestPart = new int[1 << pieces.size()];
  }

  /** Makes the subtree under {@code top}, cut into at most {@code maxPieces}, optimal. */
  static void optimize(Tree tree, int top, int maxPieces) {
    Reconfiguration search = new Reconfiguration(tree, top, maxPieces);
    double before = search.innerNodes.stream().mapToDouble(node -> tree.cost[node]).sum();
    if (search.solve() < before) {
      search.rebuild(search.bestPart.length - 1);
    }
  }

  private double solve() {
    int subsets = bestPart.length;
    // For each subset, the size of the labels that it carries, and of those summed inside it.
    double[] touched = new double[subsets];
    double[] summed = new double[subsets];
    int[] summedCount = new int[subsets];
    Arrays.fill(touched, 1);
    Arrays.fill(summed, 1);
    for (int label = 0; label < carriers.length; label++) {
      for (int subset = 1; carriers[label] != 0 && subset < subsets; subset++) {
        if ((carriers[label] & subset) != 0) {
          touched[subset] *= tree.network.extent(label);
          if (!survives(label, subset)) {
            summed[subset] *= tree.network.extent(label);
            summedCount[subset]++;
          }
        }
      }
    }
    double[] best = new double[subsets];
    for (int subset = 1; subset < subsets; subset++) {
      if (Integer.bitCount(subset) == 1) {
        continue;
      }
      best[subset] = Double.POSITIVE_INFINITY;
      int rest = subset & (subset - 1);
      for (int part = rest; part != 0; part = (part - 1) & rest) {
        int other = subset ^ part;
        boolean sums = summedCount[subset] > summedCount[part] + summedCount[other];
        double flops = touched[subset] / (summed[part] * summed[other]) * (sums ? 2 : 1);
        if (flops + best[part] + best[other] < best[subset]) {
          best[subset] = flops + best[part] + best[other];
          bestPart[subset] = part;
        }
      }
      best[subset] += tree.writeCost * touched[subset] / summed[subset];
    }
    return best[subsets - 1];
  }

  /** Says whether a label of {@code subset} is still there once its pieces are contracted. */
  private boolean survives(int label, int subset) {
    return (carriers[label] & ~subset) != 0
        || Integer.bitCount(subset) == 1
        || Network.contains(tree.labels[top], label);
  }

  private int rebuild(int subset) {
    if (Integer.bitCount(subset) == 1) {
      return pieces.get(Integer.numberOfTrailingZeros(subset));
    }
    int node = innerNodes.remove();
    int a = rebuild(bestPart[subset]);
    int b = rebuild(subset ^ bestPart[subset]);
    long[] result = tree.network.setOf();
    for (int label = 0; label < carriers.length; label++) {
      if ((carriers[label] & subset) != 0 && survives(label, subset)) {
        result[label / Long.SIZE] |= 1L << label;
      }
    }
    tree.join(node, a, b, result);
    return node;
  }
}
