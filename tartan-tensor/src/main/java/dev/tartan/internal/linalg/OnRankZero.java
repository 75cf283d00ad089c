package dev.tartan.internal.linalg;

import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.move.Worlds;
import dev.tartan.linalg.internal.Lapack;
import dev.tartan.linalg.internal.Lapack.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs LAPACK on one rank and shares the results, whose bits then agree even on unlike CPUs. */
final class OnRankZero {
  private OnRankZero() {}

  /** Gives {@code routine} its own copies of the matrices, and returns its results, replicated. */
  static List<Tensor> run(
      String operation,
      DType dtype,
      List<Tensor> matrices,
      int resultCount,
      Function<List<Matrix>, List<Strided>> routine) {
    List<Tensor> operands = Worlds.common(matrices);
    World world = operands.getFirst().world();
    List<Strided> gathered = new ArrayList<>();
    for (Tensor matrix : operands) {
      Lapack.requireFits(matrix.extent(0), matrix.extent(1), operation);
      TensorData.gather(Operands.denseAndFinite(matrix, operation), 0)
          .ifPresent(whole -> gathered.add(Strided.of(whole)));
    }
    List<Strided> results =
        world
            .comm()
            .agree(
                () ->
                    gathered.isEmpty()
                        ? List.of()
                        : routine.apply(
                            gathered.stream().map(whole -> Matrix.copyOf(whole, dtype)).toList()));
    List<Tensor> shared = new ArrayList<>();
    for (int i = 0; i < resultCount; i++) {
      shared.add(world.replicated().fromRank(0, results.isEmpty() ? null : results.get(i)));
    }
    return shared;
  }
}
