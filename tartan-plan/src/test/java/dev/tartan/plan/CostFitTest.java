package dev.tartan.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.CostFit;
import dev.tartan.plan.internal.cost.Costs;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class CostFitTest {
  @Test
  void recoversTheCostsBehindMeasurementsAndLeavesUnseenOnesAlone() {
    SplittableRandom random = new SplittableRandom(1);
    Costs truth = Costs.of(cost -> cost.defaultSeconds() * random.nextDouble(0.2, 9));
    Cost[] costs = Cost.values();
    Cost unseen = costs[costs.length - 1];
    CostFit fit = new CostFit();
    for (int sample = 0; sample < 300; sample++) {
      Cost major = costs[random.nextInt(costs.length - 1)];
      Cost minor = costs[random.nextInt(costs.length - 1)];
      double share = random.nextDouble();
      ToDoubleFunction<Costs> seconds =
          at ->
              at.seconds(major, 1 / major.defaultSeconds())
                  + at.seconds(minor, share / minor.defaultSeconds());
      fit.add(seconds, seconds.applyAsDouble(truth));
    }
    Costs fitted = fit.solve();
    for (Cost cost : costs) {
      double expected = (cost == unseen ? Costs.DEFAULT : truth).seconds(cost, 1);
      assertEquals(expected, fitted.seconds(cost, 1), 0.02 * expected, cost.key());
    }
  }
}
