package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.layout.internal.HaloPlan;
import java.util.List;

/** A shard with its rim. */
public record PaddedShard(HaloPlan plan, int rank, Strided padded) implements Temporaries.Parts {
  @Override
  public List<Strided> parts() {
    return List.of(padded);
  }

  public Strided interior() {
    Strided interior = padded;
    for (int axis = 0; axis < padded.ndim(); axis++) {
      interior = interior.slice(axis, before(axis), padded.extent(axis) - after(axis));
    }
    return interior;
  }

  public long before(int axis) {
    return plan.before(rank, Axes.normalize(axis, padded.ndim()));
  }

  public long after(int axis) {
    return plan.after(rank, Axes.normalize(axis, padded.ndim()));
  }
}
