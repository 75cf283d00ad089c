package dev.tartan.linalg.internal;

import java.util.Arrays;

/**
 * Gu and Eisenstat's method: without its middle row, an upper bidiagonal matrix is two smaller
 * ones. A block that ends before the last row has one more column than rows; its null vector is the
 * last of its right vectors.
 */
final class BidiagonalSvd extends DivideAndConquer {
  final Basis left;
  final Basis right;

  /** Collective. */
  BidiagonalSvd(Cyclic model, double[] diagonal, double[] offDiagonal) {
    super(model, diagonal, offDiagonal, 1);
    left = new Basis(model);
    right = new Basis(model);
  }

  @Override
  void split(int middle) {
    left.setBlock(middle, Block.vector(1));
  }

  @Override
  void solveLeaf(int first, int end, Block out) {
    int rows = end - first;
    int columns = endColumn(end) - first;
    Block b = Block.zeros(false, rows, columns);
    for (int i = 0; i < rows; i++) {
      b.set(i, i, values[first + i], 0);
      if (i + 1 < columns) {
        b.set(i, i + 1, offDiagonal[first + i], 0);
      }
    }
    Block vh = Block.empty(false, columns, columns);
    out.rows(0, rows).write(0, Lapack.gesdd(b, 'A', out.columns(1, 1 + rows), vh));
    out.rows(0, columns)
        .columns(1 + rows, 1 + rows + columns)
        .array()
        .copyFrom(vh.array().transpose());
  }

  @Override
  void takeLeaf(int first, int end, Block solved) {
    int rows = end - first;
    int columns = endColumn(end) - first;
    System.arraycopy(solved.read(0), 0, values, first, rows);
    left.setBlock(first, solved.rows(0, rows).columns(1, 1 + rows));
    right.setBlock(first, solved.rows(0, columns).columns(1 + rows, 1 + rows + columns));
  }

  @Override
  void merge(int first, int middle, int end) {
    double largest = Math.max(largestValue(first, end), Math.abs(offDiagonal[middle]));
    double norm = powerOfTwo(largest);
    left.beginMerge(first, middle + 1, end);
    right.beginMerge(first, middle + 1, endColumn(end));
    double[] z = right.facingRows(values[middle] / norm, offDiagonal[middle] / norm);
    values[middle] = 0;
    if (largest < Double.MIN_NORMAL / DEFLATION) {
      return;
    }
    if (endColumn(end) > end && Math.abs(z[end - first]) > DEFLATION) {
      // Of the two null vectors, one takes all the weight and the other stays a null vector.
      double length = Magnitudes.of(z[middle - first], z[end - first]);
      right.rotate(middle, end, z[middle - first] / length, z[end - first] / length);
      z[middle - first] = length;
    }
    int[] kept = deflate(first, middle, end, z, norm);
    double[] poles = pick(values, kept, 0, norm);
    double[] given = pick(z, kept, first, 1);
    // The pole at zero cannot be deflated, so it needs a weight and some room of its own.
    given[0] = Math.copySign(Math.max(Math.abs(given[0]), DEFLATION / 8), given[0]);
    if (kept.length > 1) {
      poles[1] = Math.max(poles[1], DEFLATION / 2);
    }
    SecularEquation equation = new SecularEquation(team, poles, given, true);
    double[] weights = equation.exactWeights(team);
    double[] leftWeights = new double[kept.length];
    Arrays.setAll(leftWeights, i -> poles[i] * weights[i]);
    right.combine(kept, vectors(equation, poles, weights, false));
    left.combine(kept, vectors(equation, poles, leftWeights, true));
    for (int j = 0; j < kept.length; j++) {
      values[kept[j]] = equation.value(j) * norm;
    }
  }

  /** Returns the middle column, and then by ascending value the others that the merge changes. */
  private int[] deflate(int first, int middle, int end, double[] z, double norm) {
    int[] kept = new int[end - first];
    kept[0] = middle;
    int count = 1;
    for (int j : ascending(first, end)) {
      if (j == middle || Math.abs(z[j - first]) <= DEFLATION) {
        continue;
      }
      int p = kept[count - 1];
      if (count > 1 && values[j] - values[p] <= DEFLATION * norm) {
        double length = Magnitudes.of(z[p - first], z[j - first]);
        left.rotate(p, j, z[j - first] / length, -z[p - first] / length);
        right.rotate(p, j, z[j - first] / length, -z[p - first] / length);
        z[j - first] = length;
        count--;
      }
      kept[count++] = j;
    }
    return Arrays.copyOf(kept, count);
  }

  private int endColumn(int end) {
    return Math.min(end + 1, values.length);
  }
}
