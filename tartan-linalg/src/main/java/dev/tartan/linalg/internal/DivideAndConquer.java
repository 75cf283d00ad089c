package dev.tartan.linalg.internal;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What the tridiagonal and the bidiagonal method share: the leaves, and a merge's arithmetic. */
abstract class DivideAndConquer {
  /** Changing an element by this share of a block's norm is within rounding error. */
  static final double DEFLATION = 8 * 0x1p-53;

  final Team team;

  /** At first the diagonal; in the end the value that belongs to each column of the bases. */
  final double[] values;

  final double[] offDiagonal;
  private final int leafSize;

  /** The rows that belong to neither half of a split. */
  private final int gap;

  DivideAndConquer(Cyclic model, double[] diagonal, double[] offDiagonal, int gap) {
    this.team = model.team();
    this.values = diagonal.clone();
    this.offDiagonal = offDiagonal;
    this.gap = gap;
    this.leafSize = Math.clamp(model.cycle().block(), 4, 64);
  }

  /** Prepares the two halves to be solved on their own. */
  abstract void split(int middle);

  /** Solves a leaf, and writes its values and vectors into zeros, one more than its order high. */
  abstract void solveLeaf(int first, int end, Block out);

  /** Takes what {@link #solveLeaf} wrote, on every rank. */
  abstract void takeLeaf(int first, int end, Block solved);

  abstract void merge(int first, int middle, int end);

  /** Collective. */
  final void run() {
    List<int[]> leaves = new ArrayList<>();
    List<int[]> merges = new ArrayList<>();
    divide(0, values.length, leaves, merges);
    int height = leafSize + 1;
    int width = (1 + gap) * height + 1;
    Block solved = team.agree(() -> Block.zeros(false, height, width * leaves.size()));
    team.agree(
        () ->
            Parallel.tasks(
                leaves.size(),
                i -> {
                  if (i % team.size() == team.rank()) {
                    try (var _ = MemoryScope.open()) {
                      solveLeaf(
                          leaves.get(i)[0],
                          leaves.get(i)[1],
                          solved.columns(i * width, (i + 1) * width));
                    }
                  }
                }));
    team.sum(solved);
    for (int i = 0; i < leaves.size(); i++) {
      takeLeaf(leaves.get(i)[0], leaves.get(i)[1], solved.columns(i * width, (i + 1) * width));
    }
    solved.release();
    merges.forEach(merge -> merge(merge[0], merge[1], merge[2]));
  }

  /** Returns the columns from first to end in the order of their values. */
  final int[] ascending(int first, int end) {
    return IntStream.range(first, end)
        .boxed()
        .sorted(Comparator.comparingDouble(j -> values[j]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  final double largestValue(int first, int end) {
    return Arrays.stream(values, first, end).map(Math::abs).max().orElse(0);
  }

  /** Returns the normalised vectors {@code weights[i] / (pole i - root j)}. Collective. */
  final Basis.Coefficients vectors(
      SecularEquation equation, double[] poles, double[] weights, boolean minusOneFirst) {
    double[] factors = equation.normalizers(team, weights, minusOneFirst ? 1 : 0);
    return used -> {
      double[] usedPoles = pick(poles, used, 0, 1);
      double[] usedWeights = pick(weights, used, 0, 1);
      return (j, out) -> {
        equation.quotients(j, usedPoles, usedWeights, factors[j], out);
        if (minusOneFirst && used.length > 0 && used[0] == 0) {
          out[0] = -factors[j];
        }
      };
    };
  }

  /** Dividing by a power of two keeps close poles exactly as far apart as they are. */
  static double powerOfTwo(double near) {
    return Math.scalb(1.0, Math.getExponent(near));
  }

  /** Returns {@code from[index - offset] / divisor} for each index. */
  static double[] pick(double[] from, int[] indices, int offset, double divisor) {
    double[] picked = new double[indices.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = from[indices[i] - offset] / divisor;
    }
    return picked;
  }

  private void divide(int first, int end, List<int[]> leaves, List<int[]> merges) {
    if (end - first <= leafSize) {
      leaves.add(new int[] {first, end});
      return;
    }
    int middle = (first + end) >>> 1;
    split(middle);
    divide(first, middle, leaves, merges);
    divide(middle + gap, end, leaves, merges);
    merges.add(new int[] {first, middle, end});
  }
}
