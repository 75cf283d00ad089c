package dev.tartan.bench;

import dev.tartan.Einsum;
import dev.tartan.RecordTensor;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.RecordSemiring;
import dev.tartan.array.Semiring;
import java.io.IOException;

/** Products over a semiring of records, beside a user's semiring of its distances alone. */
final class RecordsBench implements Suite {
  private record Paths(double distance, double count) {
    Paths or(Paths other) {
      return new Paths(
          Math.min(distance, other.distance),
          (distance <= other.distance ? count : 0)
              + (other.distance <= distance ? other.count : 0));
    }

    Paths then(Paths next) {
      return new Paths(distance + next.distance, count * next.count);
    }
  }

  private static final double NONE = Double.POSITIVE_INFINITY;
  private static final RecordSemiring<Paths> SHORTEST =
      RecordSemiring.of(
          "shortest-paths", new Paths(NONE, 0), Paths::or, new Paths(0, 1), Paths::then);
  private static final Semiring NEAREST =
      Semiring.ofDouble("nearest", NONE, Math::min, 0, Double::sum);

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    boolean sparse = name.startsWith("sparse");
    Tensor counts =
        sparse
            ? SparseBench.matrix(world, "laplacian")
            : Operands.noise(world, 1, DType.FLOAT64, 512, 512);
    Tensor lengths = sparse ? counts.withFill(NONE) : counts;
    if (name.endsWith("records")) {
      RecordTensor<Paths> a = RecordTensor.of(Paths.class, lengths, counts);
      watch.measure(
          () -> RecordTensor.einsum("ik,kj->ij", SHORTEST, a, a),
          c -> c.field("distance").min().toDouble());
    } else {
      watch.measure(
          () -> Einsum.of("ik,kj->ij", lengths, lengths).over(NEAREST).evaluate(),
          c -> c.min().toDouble());
    }
  }
}
