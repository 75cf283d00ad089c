package dev.tartan.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything about a tensor that a file must keep, in a form that outlives its world. */
record Content(List<Long> shape, DType dtype, @Nullable Long entries, String bytes) {

  /** Collective. A sparse tensor's fill shows in its unstored places. */
  static Content of(Tensor tensor) {
    byte[] whole =
        Strided.of(tensor.toDense().replicate().local()).contiguous().segment().toArray(JAVA_BYTE);
    return new Content(
        Arrays.stream(tensor.shape()).boxed().toList(),
        tensor.dtype(),
        tensor.isSparse() ? Sparse.nnz(tensor) : null,
        HexFormat.of().formatHex(whole));
  }

  Content dense() {
    return new Content(shape, dtype, null, bytes);
  }
}
