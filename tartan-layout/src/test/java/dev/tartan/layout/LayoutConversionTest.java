package dev.tartan.layout;

import static dev.tartan.layout.LinearLayout.parse;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.internal.LinearPlan;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.layout.internal.TransferPlan;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutConversionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          register=[1,2] lane=[4] warp=[8]   | register=[1,2] lane=[4] warp=[8]  |
          register=[1,2] lane=[4] warp=[8]   | register=[2,1] lane=[4] warp=[8]  | register
          register=[1,2] lane=[4] warp=[8]   | register=[4,2] lane=[1] warp=[8]  | lane
          register=[1,2] lane=[4] warp=[8]   | register=[1,2] lane=[4] warp=[12] | lane
          register=[1,2] lane=[4] warp=[8]   | register=[1,2] lane=[8] warp=[4]  | warp
          register=[1,2,4] lane=[0] warp=[8] | register=[1,2] lane=[4] warp=[8]  | register
          register=[1,2] lane=[4,8] warp=[0] | register=[1] lane=[4,8] warp=[2]  | register
          """)
  void findsTheCheapestLevel(String source, String target, String level) {
    LayoutConversion conversion =
        LayoutConversion.between(parse(source + " -> i=16"), parse(target + " -> i=16"));
    assertEquals(Optional.ofNullable(level), conversion.level());
  }

  @Test
  void replicatedToSplitFailsThePlainQuotientYetMovesNothing() {
    LinearLayout source = LinearLayout.of(Distribution.replicated(4, 16));
    LinearLayout target = LinearLayout.of(Distribution.split(4, 0, 16));
    assertTrue(target.invertAndCompose(source).quotient("ranks").isEmpty());
    assertEquals(List.of("offset"), LayoutConversion.between(source, target).crossedLevels());
  }

  @Test
  void anEqualDimensionStaysAvailableToTheOthers() {
    LinearLayout source = parse("register=[1] lane=[2] -> i=4");
    LinearLayout target = parse("register=[3] lane=[2] -> i=4");
    LayoutConversion conversion = LayoutConversion.between(source, target);
    assertEquals(parse("register=[(1,1)] lane=[(0,1)] -> register=2 lane=2"), conversion.map());
    assertEquals(Optional.of("lane"), conversion.level());
  }

  @Test
  void aDistributionAndItsLayoutPlaceEveryElementAlike() {
    Random random = new Random(6);
    for (int trial = 0; trial < 200; trial++) {
      Mesh mesh = RandomLayouts.mesh(random, 1 << random.nextInt(5));
      Distribution d = RandomLayouts.distribution(random, mesh, true, 32, 64);
      int rank = random.nextInt(mesh.size());
      long[] local = d.localShape(rank);
      long offset = random.nextLong(local[0] * local[1]);
      assertArrayEquals(
          new long[] {
            d.indices(rank, 0).global(offset / local[1]),
            d.indices(rank, 1).global(offset % local[1])
          },
          LinearLayout.of(d).flattenIns().apply(rank * local[0] * local[1] + offset));
    }
  }

  @Test
  void theGeneralPlannerAndTheQuotientAgreeOnWhichMeshAxesCommunicate() {
    Random random = new Random(7);
    for (int trial = 0; trial < 400; trial++) {
      Mesh mesh = RandomLayouts.mesh(random, 1 << random.nextInt(5));
      Distribution from = RandomLayouts.distribution(random, mesh, true, 32, 32);
      Distribution to = RandomLayouts.distribution(random, mesh, true, 32, 32);
      TransferPlan general = TransferPlan.of(Transfer.of(from, to));
      LinearLayout source = LinearLayout.of(from);
      LinearLayout target = LinearLayout.of(to);
      LinearPlan linear = new LinearPlan(source, target, mesh);
      assertEquals(general.groups().names(), linear.groups().names(), general::toString);
      for (String axis : general.groups().names()) {
        assertTrue(target.invertAndCompose(source).quotient(axis).isEmpty());
      }
      int rank = random.nextInt(mesh.size());
      assertEquals(
          general.elementsSent(rank),
          linear.outgoing(rank).stream().mapToLong(piece -> 1L << piece.bits()).sum());
    }
  }
}
