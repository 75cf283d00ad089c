package dev.tartan.internal.shape;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.function.Supplier;

/** Looks after the memory of operations that take several steps. */
public final class Temporaries {
  private static final double AGREED_FROM_BYTES = 1 << 20;

  private Temporaries() {}

  /** Runs the steps, and frees at once all that they allocated but the result. */
  public static DenseTensor freed(Supplier<DenseTensor> steps) {
    return allFreedBut(() -> List.of(steps.get())).getFirst();
  }

  /** As {@link #freed}, for steps with several results. */
  public static List<DenseTensor> allFreedBut(Supplier<List<DenseTensor>> steps) {
    try (MemoryScope scope = MemoryScope.open()) {
      List<DenseTensor> results = steps.get();
      results.forEach(result -> scope.keep(result.shard()));
      return results;
    }
  }

  /**
   * Runs a local step that allocates about as much as a shard of {@code model}. Collective: if that
   * is large and one rank runs out of memory, all throw.
   */
  public static Strided shard(DenseTensor model, Supplier<Strided> step) {
    return shard(model.world(), model.dtype(), model.distribution(), step);
  }

  /** As {@link #shard(DenseTensor, Supplier)}, for a tensor that does not exist yet. */
  public static Strided shard(
      RankWorld world, DType dtype, Distribution distribution, Supplier<Strided> step) {
    double bytes = Distributions.largestShard(distribution) * dtype.byteSize();
    return bytes < AGREED_FROM_BYTES ? step.get() : world.comm().agree(step);
  }
}
