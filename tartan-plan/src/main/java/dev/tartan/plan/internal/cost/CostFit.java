package dev.tartan.plan.internal.cost;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Finds the costs under which predicted times are closest, as ratios, to measured ones. */
public final class CostFit {
  private static final int SWEEPS = 500;

  // Keeps a cost that the measurements hardly show near its default.
  private static final double PRIOR_WEIGHT = 0.02;

  private final List<Sample> samples = new ArrayList<>();

  /** The seconds of each cost at its default, and the seconds measured. */
  @SuppressWarnings("ArrayRecordComponent") // Samples are neither compared nor changed.
  private record Sample(double[] parts, double measured) {}

  /** Adds one measurement of work whose predicted time is linear in the costs. */
  public void add(ToDoubleFunction<Costs> predicted, double measured) {
    double base = predicted.applyAsDouble(Costs.DEFAULT);
    double[] parts = new double[Cost.values().length];
    for (int cost = 0; cost < parts.length; cost++) {
      double[] doubled = Costs.DEFAULT.toArray();
      doubled[cost] *= 2;
      parts[cost] = Math.max(0, predicted.applyAsDouble(Costs.ofArray(doubled)) - base);
    }
    if (base > 0 && measured > 0) {
      samples.add(new Sample(parts, measured));
    }
  }

  /** Least squares on the logarithms, by one Gauss-Newton step for each cost in turn. */
  public Costs solve() {
    double[] factors = new double[Cost.values().length];
    Arrays.fill(factors, 1);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int cost = 0; cost < factors.length; cost++) {
        double slope = PRIOR_WEIGHT * Math.log(factors[cost]);
        double curvature = PRIOR_WEIGHT;
        for (Sample sample : samples) {
          double predicted = 0;
          for (int part = 0; part < factors.length; part++) {
            predicted += factors[part] * sample.parts()[part];
          }
          double share = factors[cost] * sample.parts()[cost] / predicted;
          slope += share * Math.log(predicted / sample.measured());
          curvature += share * share;
        }
        factors[cost] *= Math.exp(Math.clamp(-slope / curvature, -0.5, 0.5));
      }
    }
    double[] seconds = Costs.DEFAULT.toArray();
    Arrays.setAll(seconds, cost -> seconds[cost] * factors[cost]);
    return Costs.ofArray(seconds);
  }
}
