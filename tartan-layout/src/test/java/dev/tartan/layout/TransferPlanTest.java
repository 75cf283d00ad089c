package dev.tartan.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.internal.AxisCopy;
import dev.tartan.layout.internal.Overlap;
import dev.tartan.layout.internal.Piece;
import dev.tartan.layout.internal.Stretch;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.layout.internal.TransferCost;
import dev.tartan.layout.internal.TransferPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TransferPlanTest {
  private static final Mesh GRID = Mesh.of("x", 2, "y", 3);

  @Test
  void stretchesPairExactlyTheIndicesThatALoopPairs() {
    Random random = new Random(3);
    for (int trial = 0; trial < 4000; trial++) {
      int ranks = 1 + random.nextInt(6);
      long count = random.nextInt(1 << random.nextInt(9));
      long[] from = randomWalk(random, count);
      long[] to = randomWalk(random, count);
      Distribution source = RandomLayouts.distribution(random, Mesh.line(ranks), false, from[2]);
      Distribution target = RandomLayouts.distribution(random, Mesh.line(ranks), false, to[2]);
      AxisCopy copy = new AxisCopy(0, from[0], from[1], to[0], to[1], count);
      Transfer transfer = new Transfer(source, target, List.of(copy));
      int receiver = random.nextInt(ranks);
      IndexRuns wants = target.indices(receiver, 0);
      List<List<Long>> expected = new ArrayList<>();
      for (long k = 0; k < count; k++) {
        if (wants.contains(to[0] + k * to[1])) {
          expected.add(List.of(from[0] + k * from[1], to[0] + k * to[1]));
        }
      }
      List<List<Long>> planned = new ArrayList<>();
      for (Piece piece : TransferPlan.of(transfer).incoming(receiver)) {
        planned.addAll(pairs(piece.axes().getFirst(), source.indices(piece.sender(), 0), wants));
      }
      expected.sort(Comparator.comparing(List::getFirst));
      planned.sort(Comparator.comparing(List::getFirst));
      assertEquals(expected, planned, transfer::toString);
    }
  }

  /** Start, step and extent. */
  private static long[] randomWalk(Random random, long count) {
    long step = random.nextBoolean() ? 1 : 1 + random.nextInt(8);
    long low = random.nextInt(10);
    long high = low + Math.max(0, count - 1) * step;
    long extent = high + 1 + random.nextInt(10);
    return random.nextInt(3) == 0
        ? new long[] {high, -step, extent}
        : new long[] {low, step, extent};
  }

  private static List<List<Long>> pairs(List<Stretch> stretches, IndexRuns has, IndexRuns wants) {
    List<List<Long>> pairs = new ArrayList<>();
    for (Stretch stretch : stretches) {
      for (long k = 0; k < stretch.size(); k++) {
        long run = k / stretch.length();
        long i = k % stretch.length();
        pairs.add(
            List.of(
                global(has, stretch.source(), run, i), global(wants, stretch.target(), run, i)));
      }
    }
    return pairs;
  }

  private static long global(IndexRuns runs, Stretch.Side side, long run, long i) {
    return runs.global(side.start() + run * side.period() + i * side.step());
  }

  @Test
  void ranksReceiveOnlyWhatTheyLackAndSendersAgree() {
    Random random = new Random(4);
    for (int trial = 0; trial < 400; trial++) {
      int ranks = 1 + random.nextInt(12);
      long[] shape = {random.nextInt(14), 1 + random.nextInt(14)};
      Mesh mesh = RandomLayouts.mesh(random, ranks);
      Mesh other = random.nextBoolean() ? mesh : RandomLayouts.mesh(random, ranks);
      Distribution source = RandomLayouts.distribution(random, mesh, false, shape);
      Distribution target = RandomLayouts.distribution(random, other, false, shape);
      TransferPlan plan = TransferPlan.of(Transfer.of(source, target));
      Set<Piece> sent = new HashSet<>();
      Set<Piece> received = new HashSet<>();
      long most = 0;
      for (int rank = 0; rank < ranks; rank++) {
        long lacking = lacking(source, target, rank);
        assertEquals(lacking, plan.elementsReceived(rank), plan::toString);
        assertEquals((double) lacking, TransferCost.received(source, target, rank));
        most = Math.max(most, lacking);
        sent.addAll(plan.outgoing(rank));
        received.addAll(plan.incoming(rank));
      }
      received.removeIf(piece -> piece.sender() == piece.receiver());
      assertEquals(received, sent, plan::toString);
      assertEquals((double) most, TransferCost.maxReceived(source, target));
      assertEquals(most == 0, plan.groups().size() == 1);
    }
  }

  private static long lacking(Distribution source, Distribution target, int rank) {
    long lacking = 0;
    for (long i = 0; i < source.extent(0); i++) {
      for (long j = 0; j < source.extent(1); j++) {
        lacking += holds(target, rank, i, j) && !holds(source, rank, i, j) ? 1 : 0;
      }
    }
    return lacking;
  }

  private static boolean holds(Distribution d, int rank, long i, long j) {
    return d.indices(rank, 0).contains(i) && d.indices(rank, 1).contains(j);
  }

  @Test
  void trivialMeshAxesDropOut() {
    Distribution whole = Distribution.replicated(GRID, 12, 12, 12);
    Distribution tiles = whole.withBlocks(0, "x").withBlocks(1, "y");
    assertEquals(List.of(), communicating(tiles, tiles));
    assertEquals(List.of(), communicating(whole, tiles));
    assertEquals(List.of("y"), communicating(tiles, tiles.withWhole(1).withBlocks(2, "y")));
    assertEquals(List.of("x"), communicating(tiles, tiles.withWhole(0)));
    assertEquals(List.of("x", "y"), communicating(tiles, whole));
    assertEquals(List.of("y"), communicating(Distribution.split(6, 0, 12, 12, 12), tiles));
  }

  private static List<String> communicating(Distribution source, Distribution target) {
    return TransferPlan.of(Transfer.of(source, target)).groups().names();
  }

  @Test
  void planSizeFollowsRanksAndBlocksNotElements() {
    Distribution whole = Distribution.replicated(4096, 1L << 50);
    List<Distribution> all =
        List.of(
            whole.withBlocks(0, "ranks"),
            whole.withCyclic(0, 1, "ranks"),
            whole.withCyclic(0, 3, "ranks"),
            whole.withCyclic(0, 1L << 36, "ranks"));
    for (Distribution source : all) {
      for (Distribution target : all) {
        List<Piece> pieces = TransferPlan.of(Transfer.of(source, target)).incoming(77);
        assertEquals(target.localShape(77)[0], pieces.stream().mapToLong(Piece::elements).sum());
        assertTrue(pieces.stream().allMatch(piece -> piece.axes().getFirst().size() <= 16));
      }
    }
  }

  @Test
  void theEstimateHoldsOnThousandsOfRanks() {
    Distribution rows = Distribution.split(4096, 0, 8192, 8192);
    assertEquals(
        2 * 8190.0, TransferCost.maxReceived(rows, Distribution.split(4096, 1, 8192, 8192)));
    assertEquals(2, Overlap.count(rows.indices(5, 0), rows.indices(5, 1)));
  }
}
