package dev.tartan.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.Shapes;
import dev.tartan.Shapes.PadMode;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaddingTest {
  private static final Map<PadMode, long[]> PADDED =
      Map.of(
          PadMode.EDGE, new long[] {1, 1, 1, 2, 3, 4, 4},
          PadMode.WRAP, new long[] {3, 4, 1, 2, 3, 4, 1},
          PadMode.REFLECT, new long[] {3, 2, 1, 2, 3, 4, 3},
          PadMode.SYMMETRIC, new long[] {2, 1, 1, 2, 3, 4, 4});

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void everyModeWorksOnANamedMesh(int ranks) {
    Distribution whole = Distribution.replicated(Mesh.of("x", ranks), 4);
    World.run(
        ranks,
        world -> {
          for (Distribution spread :
              List.of(whole, whole.withBlocks(0, "x"), whole.withCyclic(0, 1, "x"))) {
            Tensor x = world.distributed(spread).of(new long[] {1, 2, 3, 4});
            for (PadMode mode : PadMode.values()) {
              Tensor padded = Shapes.pad(x, new long[] {2}, new long[] {1}, mode);
              assertArrayEquals(PADDED.get(mode), padded.toLongArray(), mode + " of " + x);
            }
          }
        });
  }
}
