package dev.tartan.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.DistributionText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BroadcastsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          r=2     | 4/r,6         | 4,6/r     | 4/r,6
          r=2     | 2,4/r,6       | 2,4,6/r   | 2,4/r,6
          r=2     | 4/r,1         | 4,6/r     | 4,6/r
          r=2     | 6/r           | 4/r,6     | 4/r,6
          r=2     | 6/r           | 4,6       | 4,6/r
          r=2     | 4/r,1         | 6/r       | 4,6/r
          r=2     | 1/r,6         | 4,6       | 4/r,6
          r=2     | 1/r,6         | 4/r%1,6   | 4/r%1,6
          r=2     | 4/r[0,1,4],6  | 4/r,6     | 4/r,6
          r=2     | 4,1           | 6         | 4,6
          r=1     | 4/r,6         | 4,6/r     | 4/r,6
          x=2,y=2 | 8/x,8         | 8/x,8/y   | 8/x,8/y
          x=2,y=4 | 8/x,8         | 8,8/y     | 8,8/y
          """)
  void theOperandThatStaysGivesTheDistribution(String mesh, String a, String b, String result) {
    Mesh on = DistributionText.parseMesh(mesh);
    List<Distribution> operands =
        List.of(DistributionText.parse(a, on), DistributionText.parse(b, on));
    Distribution expected = DistributionText.parse(result, on);
    assertEquals(expected, Broadcasts.result(operands, new int[] {8, 8}));
    assertEquals(expected, Broadcasts.result(operands.reversed(), new int[] {8, 8}));
  }

  @Test
  void onAMeshTheNarrowerTypeMoves() {
    Distribution whole = Distribution.replicated(Mesh.of("x", 2, "y", 2), 8, 8);
    List<Distribution> operands =
        List.of(
            whole.withBlocks(0, "x").withBlocks(1, "y"),
            whole.withBlocks(0, "y").withBlocks(1, "x"));
    assertEquals(operands.get(1), Broadcasts.result(operands, new int[] {1, 8}));
    assertEquals(operands.get(0), Broadcasts.result(operands, new int[] {8, 1}));
  }

  @Test
  void shapesThatDisagreeAreNamed() {
    List<Distribution> operands =
        List.of(Distribution.split(2, 0, 4, 6), Distribution.split(2, 0, 5));
    DistributionTest.refused("[4, 6] and [5]", () -> Broadcasts.result(operands, new int[] {8, 8}));
  }
}
