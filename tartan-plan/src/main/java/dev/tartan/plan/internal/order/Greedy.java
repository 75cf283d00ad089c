package dev.tartan.plan.internal.order;

import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.DoubleSupplier;

/** Builds a tree by always contracting the two connected tensors that shrink most. */
final class Greedy {
  private record Candidate(double growth, int a, int b) {}

  private final Tree tree;
  private final Network network;
  private final DoubleSupplier noise;
  private final BitSet alive = new BitSet();

  /** For each label, how many tensors still carry it, the output among them. */
  private final int[] carriers;

  private final PriorityQueue<Candidate> candidates =
      new PriorityQueue<>(Comparator.comparingDouble(Candidate::growth));

  private Greedy(Tree tree, DoubleSupplier noise) {
    this.tree = tree;
    this.network = tree.network;
    this.noise = noise;
    this.carriers = new int[network.labelCount()];
  }

  /** Fills an empty tree. Each candidate's result size is scaled by a draw from {@code noise}. */
  static Tree build(Tree tree, DoubleSupplier noise) {
    return new Greedy(tree, noise).build();
  }

  private Tree build() {
    count(network.output, 1);
    for (long[] operand : network.operands) {
      count(operand, 1);
    }
    for (int leaf = 0; leaf < tree.leaves; leaf++) {
      add(leaf);
    }
    for (int node = tree.leaves; node <= tree.root(); node++) {
      Candidate next = next();
      tree.join(node, next.a, next.b, result(next.a, next.b));
      alive.clear(next.a);
      alive.clear(next.b);
      count(tree.labels[next.a], -1);
      count(tree.labels[next.b], -1);
      count(tree.labels[node], 1);
      add(node);
    }
    return tree;
  }

  private Candidate next() {
    for (Candidate next = candidates.poll(); next != null; next = candidates.poll()) {
      if (alive.get(next.a) && alive.get(next.b)) {
        return next;
      }
    }
    // Only outer products remain.
    var smallest = alive.stream().boxed().sorted(Comparator.comparingDouble(this::size)).toList();
    return new Candidate(0, smallest.get(0), smallest.get(1));
  }

  private void add(int node) {
    for (int other = alive.nextSetBit(0); other >= 0; other = alive.nextSetBit(other + 1)) {
      if (shareALabel(tree.labels[node], tree.labels[other])) {
        double made = network.size(result(other, node)) * noise.getAsDouble();
        candidates.add(new Candidate(made - size(other) - size(node), other, node));
      }
    }
    alive.set(node);
  }

  private long[] result(int a, int b) {
    long[] result = network.setOf();
    for (int word = 0; word < result.length; word++) {
      long both = tree.labels[a][word] & tree.labels[b][word];
      for (long bits = tree.labels[a][word] | tree.labels[b][word]; bits != 0; bits &= bits - 1) {
        long bit = Long.lowestOneBit(bits);
        int here = (both & bit) != 0 ? 2 : 1;
        if (carriers[word * Long.SIZE + Long.numberOfTrailingZeros(bit)] > here) {
          result[word] |= bit;
        }
      }
    }
    return result;
  }

  private double size(int node) {
    return network.size(tree.labels[node]);
  }

  private void count(long[] labels, int change) {
    BitSet.valueOf(labels).stream().forEach(label -> carriers[label] += change);
  }

  private static boolean shareALabel(long[] a, long[] b) {
    for (int word = 0; word < a.length; word++) {
      if ((a[word] & b[word]) != 0) {
        return true;
      }
    }
    return false;
  }
}
