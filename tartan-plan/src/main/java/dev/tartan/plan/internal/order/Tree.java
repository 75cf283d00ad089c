package dev.tartan.plan.internal.order;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** A contraction order as a mutable binary tree. The leaves come first, and the root last. */
final class Tree {
  final Network network;
  final int leaves;
  final int[] left;
  final int[] right;

  /** The labels of each node's tensor. */
  final long[][] labels;

  /** Each node's own cost. */
  final double[] cost;

  /** What writing one element of an intermediate costs, in flops. */
  final double writeCost;

  Tree(Network network, double writeCost) {
    this.network = network;
    this.writeCost = writeCost;
    leaves = network.operands.length;
    int nodes = 2 * leaves - 1;
    left = new int[nodes];
    right = new int[nodes];
    cost = new double[nodes];
    labels = Arrays.copyOf(network.operands, nodes);
  }

  Tree copy() {
    Tree copy = new Tree(network, writeCost);
    for (int node = leaves; node <= root(); node++) {
      copy.set(node, left[node], right[node], labels[node], cost[node]);
    }
    return copy;
  }

  int root() {
    return left.length - 1;
  }

  boolean isLeaf(int node) {
    return node < leaves;
  }

  /**
   * Makes {@code node} the contraction of {@code a} and {@code b}; label sets are never changed.
   */
  void join(int node, int a, int b, long[] result) {
    set(node, a, b, result, costOf(labels[a], labels[b], result));
  }

  void set(int node, int a, int b, long[] result, double nodeCost) {
    left[node] = a;
    right[node] = b;
    labels[node] = result;
    cost[node] = nodeCost;
  }

  double costOf(long[] a, long[] b, long[] result) {
    return network.flops(a, b, result) + writeCost * network.size(result);
  }

  double totalCost() {
    double total = 0;
    for (double nodeCost : cost) {
      total += nodeCost;
    }
    return total;
  }

  /** Lists the steps depth first, so that few intermediates are alive at once. */
  ContractionOrder toOrder() {
    Deque<Integer> pending = new ArrayDeque<>(List.of(root()));
    List<Integer> parentsFirst = new ArrayList<>();
    while (!pending.isEmpty()) {
      int node = pending.pop();
      if (!isLeaf(node)) {
        parentsFirst.add(node);
        pending.push(left[node]);
        pending.push(right[node]);
      }
    }
    int[] id = new int[left.length];
    Arrays.setAll(id, node -> node);
    List<ContractionOrder.Pair> pairs = new ArrayList<>();
    double flops = 0;
    double largest = 0;
    for (int node : parentsFirst.reversed()) {
      int a = id[left[node]];
      int b = id[right[node]];
      id[node] = leaves + pairs.size();
      pairs.add(new ContractionOrder.Pair(Math.min(a, b), Math.max(a, b)));
      flops += network.flops(labels[left[node]], labels[right[node]], labels[node]);
      largest = Math.max(largest, network.size(labels[node]));
    }
    return new ContractionOrder(List.copyOf(pairs), flops, largest);
  }
}
