package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import org.junit.jupiter.api.Test;

/** The expected figures come from SciPy: csgraph, and for PageRank a direct sparse solve. */
class GraphsTest {
  @Test
  void roadNetwork() {
    assertEquals(
        """
        hops: 114599 vertices reached, farthest 1034.00, total 43781025.00
        distances: 114599 vertices reached, farthest 1034.00, total 43781025.00
        components: 1, the largest of size 114599
        PageRank: highest 0.000019357, at vertex 6397
        triangles: 68
        """,
        run("luxembourg_osm", 0, 1));
  }

  @Test
  void collaborationsWithManyComponentsAndLoops() {
    assertEquals(
        """
        hops: 4158 vertices reached, farthest 10.00, total 19314.00
        distances: 4158 vertices reached, farthest 10.00, total 19314.00
        components: 355, the largest of size 4158
        PageRank: highest 0.001442759, at vertex 2774
        triangles: 48260
        """,
        run("ca-GrQc", 2774, 3));
  }

  @Test
  void weightedDirectedGraphWithDeadEnds() {
    assertEquals(
        """
        hops: 6 vertices reached, farthest 2.00, total 8.00
        distances: 6 vertices reached, farthest 1.02, total 3.05
        components: 1, the largest of size 10
        PageRank: highest 0.169772311, at vertex 0
        triangles: 5
        """,
        run("ldbc-directed-example", 0, 4));
  }

  private static String run(String graph, int source, int ranks) {
    return Subprocess.tartan(
            "run",
            "-n",
            ranks,
            Checkout.path("examples/Graphs.java"),
            SharedData.path("mtx/" + graph + ".mtx"),
            source)
        .run()
        .succeeded()
        .out();
  }
}
