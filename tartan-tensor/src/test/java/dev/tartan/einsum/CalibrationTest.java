package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.calibration.Calibration;
import dev.tartan.internal.composite.calibration.Probe;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Costs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CalibrationTest {
  @Test
  void allRanksFitTheSameCostsAndLeaveUnmeasuredOnesAlone() {
    List<Probe> probes =
        List.of(
            Probe.dense("ik,kj->ij", Map.of('i', 30L, 'j', 30L, 'k', 30L)),
            new Probe("ij,j->i", Map.of('i', 300L, 'j', 300L), Map.of(0, 900L)));
    World.run(
        3,
        world -> {
          Costs costs = Calibration.measure(WorldHandle.ranks(world), probes, 1e-6);
          for (double seconds : costs.toArray()) {
            assertTrue(seconds > 0 && Double.isFinite(seconds));
            assertEquals(seconds, world.comm().allReduce(seconds, Monoid.MIN));
          }
          assertNotEquals(Cost.LATENCY.defaultSeconds(), costs.seconds(Cost.LATENCY, 1));
          assertEquals(Cost.SPARSE_PRODUCT.defaultSeconds(), costs.seconds(Cost.SPARSE_PRODUCT, 1));
        });
  }
}
