package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.Slabs;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.stream.IntStream;

/** Writes a tensor's elements in row-major order, each rank its own. */
final class ArrayWriter {
  private static final long SLAB_BYTES = 1 << 24;

  /** Below this, exchanging the elements beats a system call for each run. */
  private static final long SHORTEST_RUN_BYTES = 1 << 15;

  private ArrayWriter() {}

  /** Collective. */
  static void write(FileJob job, Tensor tensor, Output out, long position) {
    int elementBytes = tensor.dtype().byteSize();
    try (Progress progress = job.progress(Axes.size(tensor.shape()) * elementBytes / job.ranks())) {
      Slabs.Consumer<Strided> store =
          (first, elements) -> {
            out.write(position + first * elementBytes, elements.segment());
            progress.advance(elements.byteSize());
          };
      if (!tensor.isSparse() && hasLongRuns(tensor.distribution(), elementBytes)) {
        job.attempt(() -> writeShard(tensor, job.rank(), store));
      } else {
        Slabs.of(
            tensor,
            SLAB_BYTES / elementBytes,
            (first, elements) -> job.attempt(() -> store.accept(first, elements)));
      }
    }
  }

  private static boolean hasLongRuns(Distribution distribution, int elementBytes) {
    return IntStream.range(0, distribution.mesh().size())
        .mapToObj(rank -> Runs.of(distribution, rank))
        .allMatch(
            runs ->
                runs.size() * elementBytes < SHORTEST_RUN_BYTES
                    || runs.lengthFrom(0) * elementBytes >= SHORTEST_RUN_BYTES);
  }

  private static void writeShard(Tensor tensor, int rank, Slabs.Consumer<Strided> store) {
    if (!Distributions.isPrimary(tensor.distribution(), rank)) {
      return;
    }
    Runs runs = Runs.of(tensor.distribution(), rank);
    Slabs.of(
        Strided.of(tensor.local()),
        SLAB_BYTES / tensor.dtype().byteSize(),
        (first, slab) -> {
          Strided flat = slab.reshape(slab.size());
          for (long done = 0; done < flat.size(); ) {
            long length = Math.min(flat.size() - done, runs.lengthFrom(first + done));
            store.accept(runs.global(first + done), flat.slice(0, done, done + length));
            done += length;
          }
        });
  }
}
