package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.linalg.internal.Lapack;
import dev.tartan.linalg.internal.Lapack.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs LAPACK on one rank and shares the results, whose bits then agree even on unlike CPUs. */
final class OnRankZero {
  private OnRankZero() {}

  /** Gives {@code routine} its own copies of the matrices, and returns its results, replicated. */
  static List<Value> run(
      String operation,
      DType dtype,
      List<Value> matrices,
      int resultCount,
      Function<List<Matrix>, List<Strided>> routine) {
    List<Value> operands = Worlds.common(matrices);
    RankWorld world = (RankWorld) operands.getFirst().world();
    List<Strided> gathered = new ArrayList<>();
    for (Value matrix : operands) {
      Lapack.requireFits(matrix.extent(0), matrix.extent(1), operation);
      Export.gather(Operands.denseAndFinite(matrix, operation), 0)
          .ifPresent(whole -> gathered.add(Strided.of(whole)));
    }
    List<Strided> results =
        Operation.run(
            world,
            List.of(),
            () ->
                world.fallible(
                    () ->
                        gathered.isEmpty()
                            ? List.<Strided>of()
                            : routine.apply(
                                gathered.stream()
                                    .map(whole -> Matrix.copyOf(whole, dtype))
                                    .toList())));
    List<Value> shared = new ArrayList<>();
    for (int i = 0; i < resultCount; i++) {
      shared.add(Factory.replicated(world).fromRank(0, results.isEmpty() ? null : results.get(i)));
    }
    return shared;
  }
}
