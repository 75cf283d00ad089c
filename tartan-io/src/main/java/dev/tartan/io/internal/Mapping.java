package dev.tartan.io.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.layout.IndexRuns;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;

/** Makes a tensor whose shards are views of a file, which the operating system pages in and out. */
final class Mapping {
  private Mapping() {}

  /** Collective. */
  static Tensor of(FileJob job, Member member) {
    if (!(member instanceof DenseMember dense)) {
      throw refusal("it is not one dense array");
    }
    DenseMember.Extent extent = dense.extent();
    if (Axes.size(dense.shape()) == 0) {
      return dense.read(job);
    }
    if (extent == null) {
      throw refusal("its data is compressed, in chunks or not in one piece");
    }
    ElementType type = dense.type();
    DType dtype = type.dtype();
    if (dtype != DType.BOOL && !type.isVerbatim(dtype)) {
      boolean isSwapped = type.name().equals(dtype.numpyName());
      throw refusal(
          isSwapped
              ? "its bytes are in another machine's order"
              : "its " + type.name() + " has to be converted");
    }
    if (extent.array().offset() % dtype.realType().byteSize() != 0) {
      throw refusal(
          "its data starts at byte " + extent.array().offset() + ", which is not aligned");
    }
    if (dense.packing().rescales()) {
      job.warn("it is mapped as stored, without its scale_factor and add_offset");
    }
    return Shards.dense(job, dense.shape(), dtype, part -> view(extent, part));
  }

  static BadFile refusal(String cause) {
    return new BadFile("it cannot be mapped, as " + cause + "; read it, or convert it to .npy");
  }

  private static Strided view(DenseMember.Extent extent, Part part) throws IOException {
    StoredArray array = extent.array();
    MemorySegment bytes;
    try (FileChannel channel = FileChannel.open(extent.file())) {
      // The collector unmaps it after the last view, so no thread can lose it in mid-use.
      bytes =
          channel.map(
              FileChannel.MapMode.READ_ONLY,
              array.offset(),
              array.within(channel.size()).byteSize(),
              Arena.ofAuto());
    }
    int axes = array.shape().length;
    long[] strides = new long[axes];
    long offset = 0;
    long stride = 1;
    for (int i = 0; i < axes; i++) {
      int axis = array.columnMajor() ? i : axes - 1 - i;
      IndexRuns held = part.held(axis);
      if (!held.isContiguous()) {
        throw new BadFile("it cannot be mapped in a cyclic distribution; map it in blocks");
      }
      strides[axis] = stride;
      offset += held.first() * stride;
      stride *= array.shape()[axis];
    }
    return Strided.of(
        NdArray.wrap(
            bytes, part.dtype(), part.distribution().localShape(part.rank()), strides, offset));
  }
}
