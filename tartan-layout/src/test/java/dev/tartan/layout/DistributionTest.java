package dev.tartan.layout;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.internal.DistributionText;
import dev.tartan.layout.internal.Distributions;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class DistributionTest {
  private static final Mesh GRID = Mesh.of("x", 2, "y", 3);

  @Test
  void ranksAreRowMajor() {
    assertEquals(4, GRID.rank(1, 1));
    assertEquals(2, GRID.coordinate(5, GRID.axis("y")));
    assertEquals(3, GRID.stride(0));
  }

  @Test
  void evenBlocksPutTheLargerFirst() {
    assertArrayEquals(
        new long[] {0, 3, 6, 8, 10}, Distribution.split(4, -1, 5, 10).placement(1).boundaries());
    assertArrayEquals(new long[] {0, 10, 10}, Distribution.split(7, 0, 6, 10, 10).localShape(6));
  }

  @Test
  void cyclicBlocksAreDealtInTurnOverTheMeshAxesAsListed() {
    Distribution d = Distribution.replicated(GRID, 15).withCyclic(0, 2, "y", "x");
    assertArrayEquals(
        new int[] {0, 0, 3, 3, 1, 1, 4, 4, 2, 2, 5, 5, 0, 0, 3},
        LongStream.range(0, 15).mapToInt(d::owner).toArray());
  }

  @Test
  void aSplitOverOneRankIsStillASplit() {
    assertEquals(OptionalInt.of(0), Distribution.split(1, 0, 4, 6).splitAxis());
    assertFalse(Distribution.split(1, 0, 4, 6).isReplicated());
    assertTrue(Distribution.replicated(3, 4, 6).isReplicated());
  }

  @Test
  void statedBoundariesThatAreEvenEqualTheEvenSplit() {
    Distribution stated =
        Distribution.replicated(2, 5).withBlocks(0, new long[] {0, 3, 5}, "ranks");
    assertEquals(Distribution.split(2, 0, 5), stated);
    assertEquals(Distribution.split(2, 0, 5).hashCode(), stated.hashCode());
  }

  @Test
  void theDenseSizeMayPassTheRangeOfLong() {
    long huge = Long.MAX_VALUE;
    Distribution d =
        Distribution.replicated(GRID, huge, huge).withBlocks(0, "x").withCyclic(1, 1, "y");
    assertEquals(3, d.owner(huge - 1, huge - 1));
    assertArrayEquals(new long[] {huge / 2 - 1, huge / 3}, d.localIndex(huge - 1, huge - 1));
  }

  @Test
  void ownersLocalIndicesAndRunsAgree() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      Mesh mesh = RandomLayouts.mesh(random, 1 + random.nextInt(12));
      Distribution d = RandomLayouts.distribution(random, mesh, false, random.nextInt(40));
      for (long i = 0; i < d.extent(0); i++) {
        long index = i;
        int[] holders =
            IntStream.range(0, mesh.size()).filter(r -> d.indices(r, 0).contains(index)).toArray();
        assertEquals(Distributions.replicas(d), holders.length, d::toString);
        assertEquals(holders[0], d.owner(i));
        for (int rank : holders) {
          assertEquals(rank == holders[0], Distributions.isPrimary(d, rank));
          assertEquals(i, d.indices(rank, 0).global(d.localIndex(i)[0]));
        }
      }
      long held = IntStream.range(0, mesh.size()).mapToLong(r -> d.localShape(r)[0]).sum();
      assertEquals(d.extent(0) * Distributions.replicas(d), held);
    }
  }

  @Test
  void textRoundTrips() {
    Random random = new Random(2);
    for (int trial = 0; trial < 200; trial++) {
      Mesh mesh = RandomLayouts.mesh(random, 1 + random.nextInt(12));
      Distribution d = RandomLayouts.distribution(random, mesh, false, 9, 20, 3);
      assertEquals(d, DistributionText.parse(d.toString(), GRID));
    }
  }

  @Test
  void makingAnAxisWholeHandsItsMeshAxesToAnother() {
    Distribution tiles = Distribution.replicated(GRID, 8, 6).withBlocks(0, "x").withBlocks(1, "y");
    assertEquals("[8/x+y, 6] on (x=2, y=3)", Distributions.makeWhole(tiles, 1).toString());
    assertTrue(Distributions.makeWhole(tiles, 0, 1).isReplicated());
  }

  @Test
  void badArgumentsNameTheCause() {
    Distribution whole = Distribution.replicated(GRID, 8, 6);
    refused("no axis named 'z'", () -> whole.withBlocks(0, "z"));
    refused("'x' can cut only one", () -> whole.withBlocks(0, "x").withBlocks(1, "x"));
    refused("need 3 boundaries", () -> whole.withBlocks(0, new long[] {0, 9, 8}, "x"));
    refused("end at 7", () -> whole.withBlocks(0, new long[] {0, 2, 7}, "x"));
    refused("block size", () -> whole.withCyclic(0, 0, "x"));
    refused("axis 2 is out of range", () -> whole.withWhole(2));
    refused("index 8 is out of range", () -> whole.owner(8, 0));
    refused("no rank 6", () -> whole.localShape(6));
    refused("negative extent", () -> Distribution.replicated(2, -1));
    refused("positive", () -> Mesh.line(0));
    refused("distinct", () -> Mesh.of("x", 2, "x", 2));
    refused("does not fit", () -> whole.with(0, Placement.blocks(Mesh.line(6), 8, 0)));
  }

  static void refused(String cause, Executable call) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, call).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
