package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.testkit.SharedData;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The triangle counts that LAGraph and SNAP publish for their graphs. */
class TrianglesTest {
  @ParameterizedTest
  @CsvSource({"karate, 45", "jagmesh7, 2016", "ca-GrQc, 48260"})
  void everyTriangleIsSixClosedWalks(String graph, long triangles) {
    Path file = SharedData.path("mtx/" + graph + ".mtx");
    for (int ranks : new int[] {1, 2, 3, 4, 7}) {
      World.run(
          ranks,
          world -> {
            Tensor read = TensorFiles.read(world, file);
            Tensor a = Shapes.tril(read, -1).add(Shapes.triu(read, 1));
            assertEquals(6 * triangles, Einsum.of("ij,jk,ik->", a, a, a).evaluate().toLong());
            assertEquals(6 * triangles, a.matmul(a).mul(a).sum().toLong());
          });
    }
  }
}
