package dev.tartan.io.internal;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;

/** The shard that one rank is to read, with the progress that counts its elements. */
public record Part(Distribution distribution, int rank, DType dtype, Progress progress) {
  /** Returns the indices that this rank holds of an axis. */
  public IndexRuns held(int axis) {
    return distribution.indices(rank, axis);
  }

  /** Returns the same elements of the tensor with its axes reversed. */
  public Part transposed() {
    Distribution reversed =
        Distribution.of(distribution.mesh(), distribution.placements().reversed());
    return new Part(reversed, rank, dtype, progress);
  }

  public Part as(DType other) {
    return new Part(distribution, rank, other, progress);
  }

  /** Allocates the shard, with arbitrary contents. */
  public Strided empty() {
    return Strided.empty(dtype, distribution.localShape(rank));
  }
}
