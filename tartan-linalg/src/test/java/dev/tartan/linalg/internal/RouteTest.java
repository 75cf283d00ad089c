package dev.tartan.linalg.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.Machine;
import org.junit.jupiter.api.Test;

class RouteTest {
  private static final Routine CHOLESKY = new Routine.Cholesky("cholesky");
  private static final Routine QR = new Routine.Qr("qr", true);

  private static Route route(Routine routine, long m, long n, long count, long memory) {
    return Route.choose(
        new Route.Problem(routine, m, n, n, count, false),
        new Machine(8, 1, memory, Costs.DEFAULT));
  }

  @Test
  void costsChoose() {
    long plenty = 1L << 40;
    assertEquals(Route.ONE_RANK_EACH, route(CHOLESKY, 100, 100, 1, plenty));
    assertEquals(Route.BLOCK_CYCLIC, route(CHOLESKY, 3000, 3000, 1, plenty));
    assertEquals(Route.ONE_RANK_EACH, route(CHOLESKY, 3000, 3000, 16, plenty));
    assertEquals(Route.BLOCK_CYCLIC, route(CHOLESKY, 3000, 3000, 2, plenty));
    assertEquals(Route.TALL_QR, route(QR, 1L << 33, 10, 1, plenty));
    assertEquals(Route.BLOCK_CYCLIC, route(QR, 8000, 4000, 1, plenty));
  }

  @Test
  void whatDoesNotFitOnOneRankIsSpread() {
    assertEquals(Route.BLOCK_CYCLIC, route(CHOLESKY, 3000, 3000, 16, 100 << 20));
  }
}
