package dev.tartan.io.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import java.io.IOException;

/** Makes dense tensors of what the ranks read. All methods are collective. */
public final class Shards {
  private Shards() {}

  /** Reads one rank's shard, without communicating. */
  public interface Reader {
    Strided read(Part part) throws IOException;
  }

  /** Makes a tensor in the caller's distribution, whose shards the ranks read for themselves. */
  public static Tensor dense(FileJob job, long[] shape, DType dtype, Reader reader) {
    return dense(job, job.factory().distributionFor(shape), dtype, reader);
  }

  public static Tensor dense(FileJob job, Distribution distribution, DType dtype, Reader reader) {
    try (Progress progress = job.progress(Axes.size(distribution.localShape(job.rank())))) {
      Part part = new Part(distribution, job.rank(), dtype, progress);
      return TensorHandle.tensor(
          new DenseShard(
              WorldHandle.ranks(job.world()), distribution, job.agree(() -> reader.read(part))));
    }
  }

  /** Joins the ranks' arrays along their first axis, without moving them. */
  public static Tensor joined(FileJob job, Strided rows) {
    return job.world().split(0).fromLocal(rows);
  }

  /** Moves a dense tensor to where the caller wants it. */
  public static Tensor placed(FileJob job, Tensor tensor) {
    return tensor.redistribute(job.factory().distributionFor(tensor.shape()));
  }
}
