package dev.tartan;

import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.NdArray;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.exec.Printer;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import java.util.Optional;

/** Takes data out of tensors. {@link TensorFactory} puts it in. */
public final class TensorData {
  private TensorData() {}

  /**
   * Copies the whole tensor to every rank, as a contiguous, writable array of the same type, from
   * which any kind of Java array can be had. A sparse tensor's fill is written out. Collective.
   */
  public static NdArray allGather(Tensor tensor) {
    return Export.allGather(value(tensor));
  }

  /** As {@link #allGather}, but only rank {@code root} gets the copy. Collective. */
  public static Optional<NdArray> gather(Tensor tensor, int root) {
    return Export.gather(value(tensor), root);
  }

  /**
   * Returns the global index of the first element of this rank's shard, or where an empty shard
   * would start. Along a cyclic axis the shard's indices are not consecutive: {@link
   * dev.tartan.layout.Distribution#indices} lists them. Not collective.
   */
  public static long[] offsets(Tensor tensor) {
    return Distributions.indices(tensor.distribution(), tensor.world().rank()).stream()
        .mapToLong(IndexRuns::first)
        .toArray();
  }

  /**
   * Returns, on every rank, the text that NumPy's {@code print} gives. Of more than 1,000 elements
   * only the corners are shown, and only they are fetched. Collective.
   */
  public static String format(Tensor tensor) {
    return Printer.format(value(tensor));
  }
}
