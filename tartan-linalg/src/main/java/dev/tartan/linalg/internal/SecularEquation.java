package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * The roots of {@code 1 + Σ z[i]² / (p[i] - x)}, for ascending poles p: the eigenvalues of a
 * diagonal matrix plus {@code z zᵀ}. For singular values the poles are the squares of d, and else
 * d.
 *
 * <p>A root is held as its offset from the nearer pole, so that its distance from every pole has
 * full relative accuracy. The vectors' orthogonality rests on that.
 */
final class SecularEquation {
  private static final double ROUNDOFF = 0x1p-53;

  /** From this step on, every other one halves the bracket. */
  private static final int PATIENCE = 16;

  private final double[] d;
  private final double[] z;
  private final boolean squared;
  private final int size;

  /** For each root its pole's index, and after those, for each its offset. */
  private final double[] roots;

  /** Collective. */
  SecularEquation(Team team, double[] d, double[] z, boolean squared) {
    this.d = d;
    this.z = z;
    this.squared = squared;
    size = d.length;
    double[] found = new double[2 * size];
    share(team, j -> solve(j, found));
    roots = team.sum(found);
  }

  /** Returns eigenvalue j, or singular value j. */
  double value(int j) {
    double pole = d[(int) roots[j]];
    double offset = roots[size + j];
    return pole + (squared ? offset / (pole + Math.sqrt(pole * pole + offset)) : offset);
  }

  /** Writes {@code factor * weights[i] / (pole - root j)} for the poles of some elements of d. */
  void quotients(int j, double[] poles, double[] weights, double factor, double[] out) {
    double origin = d[(int) roots[j]];
    double offset = roots[size + j];
    if (squared) {
      for (int i = 0; i < poles.length; i++) {
        out[i] = factor * weights[i] / ((poles[i] - origin) * (poles[i] + origin) - offset);
      }
    } else {
      for (int i = 0; i < poles.length; i++) {
        out[i] = factor * weights[i] / (poles[i] - origin - offset);
      }
    }
  }

  /** Returns the z for which the computed roots are exact, by Löwner's formula. Collective. */
  double[] exactWeights(Team team) {
    double[] weights = new double[size];
    share(
        team,
        i -> {
          double product = -gap(i, size - 1);
          for (int j = 0; j < i; j++) {
            product *= gap(i, j) / distance(i, j);
          }
          for (int j = i; j < size - 1; j++) {
            product *= gap(i, j) / distance(i, j + 1);
          }
          weights[i] = Math.copySign(Math.sqrt(product), z[i]);
        });
    return team.sum(weights);
  }

  /**
   * Returns {@code 1 / sqrt(extra + Σ (weights[i] / (pole i - root j))²)} for each j. Collective.
   */
  double[] normalizers(Team team, double[] weights, double extra) {
    double[] factors = new double[size];
    share(
        team,
        j -> {
          double sum = extra;
          for (int i = 0; i < size; i++) {
            double element = weights[i] / gap(i, j);
            sum += element * element;
          }
          factors[j] = 1 / Math.sqrt(sum);
        });
    return team.sum(factors);
  }

  /** Visits this rank's share of the indices, on its threads. */
  private void share(Team team, IntConsumer visit) {
    int first = (int) Parallel.boundary(size, team.size(), team.rank());
    int end = (int) Parallel.boundary(size, team.size(), team.rank() + 1);
    Parallel.ranges(
        end - first,
        1 + 4096 / size,
        (from, to) -> {
          for (int i = (int) from; i < to; i++) {
            visit.accept(first + i);
          }
        });
  }

  private double distance(int i, int j) {
    return squared ? (d[i] - d[j]) * (d[i] + d[j]) : d[i] - d[j];
  }

  private double gap(int i, int j) {
    return distance(i, (int) roots[j]) - roots[size + j];
  }

  /**
   * Finds the root above pole j. Each step solves a model with two poles that matches the value and
   * the slope, as in R.-C. Li's "fixed weight" and "middle way" methods, within a bracket.
   */
  private void solve(int j, double[] found) {
    boolean last = j == size - 1;
    int origin = j;
    double x =
        last ? Arrays.stream(z).map(weight -> weight * weight).sum() : distance(j + 1, j) / 2;
    double low = 0;
    double high = last ? 2 * x : x;
    double[] sums = new double[4];
    double previous = 0;
    boolean fixedWeight = true;
    for (int step = 0; size > 1; step++) {
      sum(0, origin, origin, x, sums, 0);
      sum(origin + 1, size, origin, x, sums, 2);
      double own = z[origin] * z[origin];
      double f = 1 + sums[0] + sums[2] - own / x;
      if (step == 0 && f < 0 && !last) {
        origin = j + 1;
        x = -x;
        low = x;
        high = 0;
        continue;
      }
      if (Math.abs(f) <= 4 * ROUNDOFF * (1 - sums[0] + sums[2] + own / Math.abs(x))) {
        break;
      }
      low = f < 0 ? x : low;
      high = f < 0 ? high : x;
      fixedWeight ^= f * previous > 0 && Math.abs(f) > Math.abs(previous) / 10;
      previous = f;
      double behind = fixedWeight || last ? 0 : sums[origin == j ? 1 : 3];
      double other = distance(origin == j && !last ? j + 1 : origin - 1, origin);
      double near = own + behind * x * x;
      double farSlope = behind == 0 ? sums[1] + sums[3] : sums[origin == j ? 3 : 1];
      double constant = 1 + sums[0] + sums[2] + behind * x - farSlope * (other - x);
      double next = modelRoot(constant, near, farSlope * (other - x) * (other - x), other, last);
      if (Math.abs(next - x) <= 4 * ROUNDOFF * Math.abs(x)) {
        break;
      }
      if (!(next > low && next < high) || (step >= PATIENCE && step % 2 == 0)) {
        next = low + (high - low) / 2;
        if (!(next > low && next < high)) {
          break;
        }
      }
      x = next;
    }
    found[j] = origin;
    found[size + j] = x;
  }

  /** Solves {@code c - near / x + far / (pole - x) = 0}: between 0 and the pole, or beyond both. */
  private static double modelRoot(double c, double near, double far, double pole, boolean beyond) {
    double a = c * pole + near + far;
    double b = near * pole;
    double root = Math.sqrt(Math.abs(a * a - 4 * b * c)) * (beyond ? 1 : -1);
    return a * root > 0 ? (a + root) / (2 * c) : 2 * b / (a - root);
  }

  /** Writes the sum of some terms at an offset from a pole, and after it their slope. */
  private void sum(int from, int to, int origin, double x, double[] sums, int at) {
    double value = 0;
    double slope = 0;
    for (int i = from; i < to; i++) {
      double quotient = z[i] / (distance(i, origin) - x);
      value += z[i] * quotient;
      slope += quotient * quotient;
    }
    sums[at] = value;
    sums[at + 1] = slope;
  }
}
