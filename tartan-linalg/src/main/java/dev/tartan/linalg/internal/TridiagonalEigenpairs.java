package dev.tartan.linalg.internal;

import java.util.Arrays;

/** Cuppen's method: a tridiagonal matrix is two smaller ones plus a matrix of rank one. */
final class TridiagonalEigenpairs extends DivideAndConquer {
  final Basis vectors;

  /** Collective. */
  TridiagonalEigenpairs(Cyclic model, double[] diagonal, double[] offDiagonal) {
    super(model, diagonal, offDiagonal, 0);
    vectors = new Basis(model);
  }

  @Override
  void split(int middle) {
    values[middle - 1] -= Math.abs(offDiagonal[middle - 1]);
    values[middle] -= Math.abs(offDiagonal[middle - 1]);
  }

  @Override
  void solveLeaf(int first, int end, Block out) {
    Block used = out.rows(0, end - first);
    used.write(
        0,
        Lapack.stedc(
            Arrays.copyOfRange(values, first, end),
            Arrays.copyOfRange(offDiagonal, first, end),
            used.columns(1, 1 + end - first)));
  }

  @Override
  void takeLeaf(int first, int end, Block solved) {
    Block used = solved.rows(0, end - first);
    System.arraycopy(used.read(0), 0, values, first, end - first);
    vectors.setBlock(first, used.columns(1, 1 + end - first));
  }

  @Override
  void merge(int first, int middle, int end) {
    double coupling = offDiagonal[middle - 1];
    double rho = 2 * Math.abs(coupling);
    double norm = Math.max(largestValue(first, end), rho);
    vectors.beginMerge(first, middle, end);
    double[] z = vectors.facingRows(Math.sqrt(0.5), Math.copySign(Math.sqrt(0.5), coupling));
    int[] kept = deflate(first, z, rho, norm);
    if (kept.length == 0) {
      return;
    }
    double[] poles = pick(values, kept, 0, powerOfTwo(norm));
    SecularEquation equation =
        new SecularEquation(
            team, poles, pick(z, kept, first, Math.sqrt(powerOfTwo(norm) / rho)), false);
    vectors.combine(kept, vectors(equation, poles, equation.exactWeights(team), false));
    for (int j = 0; j < kept.length; j++) {
      values[kept[j]] = equation.value(j) * powerOfTwo(norm);
    }
  }

  /**
   * Returns the columns that the merge changes, by ascending value. It leaves out those with a
   * negligible weight, and of two with nearly equal values, rotates all the weight into one.
   */
  private int[] deflate(int first, double[] z, double rho, double norm) {
    double tolerance = Math.max(DEFLATION * norm, Double.MIN_NORMAL);
    int[] kept = new int[z.length];
    int count = 0;
    for (int j : ascending(first, first + z.length)) {
      if (rho * Math.abs(z[j - first]) <= tolerance) {
        continue;
      }
      if (count > 0) {
        int p = kept[count - 1];
        double length = Magnitudes.of(z[p - first], z[j - first]);
        double c = z[j - first] / length;
        double s = -z[p - first] / length;
        double apart = values[j] - values[p];
        if (Math.abs(apart * c * s) <= tolerance) {
          vectors.rotate(p, j, c, s);
          z[j - first] = length;
          values[p] += apart * s * s;
          values[j] -= apart * s * s;
          count--;
        }
      }
      kept[count++] = j;
    }
    return Arrays.copyOf(kept, count);
  }
}
