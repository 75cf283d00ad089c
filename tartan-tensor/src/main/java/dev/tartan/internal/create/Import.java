package dev.tartan.internal.create;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.move.MeshComms;
import dev.tartan.internal.move.Redistribution;
import dev.tartan.internal.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Copies a user's values into new tensors. */
public final class Import {
  private Import() {}

  /** Returns a 0-d array, refusing a value that an integer type cannot hold. */
  public static Strided scalar(DType dtype, double value) {
    if (!dtype.isInteger()) {
      return Strided.scalar(dtype, value);
    }
    if (!(value >= -0x1p63 && value < 0x1p63)) {
      throw new IllegalArgumentException(value + " is out of range for " + dtype);
    }
    return scalar(dtype, (long) value);
  }

  /** Returns a 0-d array, refusing a value that an integer type cannot hold. */
  public static Strided scalar(DType dtype, long value) {
    if (dtype.isInteger()
        && (value < IntegerLimits.min(dtype) || value > IntegerLimits.max(dtype))) {
      throw new IllegalArgumentException(value + " is out of range for " + dtype);
    }
    return Strided.scalar(dtype, value);
  }

  public static DenseTensor javaArray(Factory factory, Object values, long[] shape) {
    DType dtype = JavaArrays.dtypeOf(values);
    RunFiller copy =
        (address, first, count) ->
            JavaArrays.copyIn(values, (int) first, Raw.MEMORY.asSlice(address), (int) count);
    return factory.generate(dtype, copy, JavaArrays.shapeFor(values, shape));
  }

  public static DenseTensor whole(Factory factory, Strided whole) {
    return copy(DenseTensor.replicated(factory.world(), whole), factory);
  }

  /** Returns a contiguous tensor that shares no memory with {@code source}. */
  public static DenseTensor copy(DenseTensor source, Factory factory) {
    Distribution target = factory.distributionFor(source.shape());
    DenseTensor copy = factory.allocate(source.dtype(), source.shape());
    Transfer transfer = Transfer.of(source.distribution(), target);
    Redistribution.copy(factory.world(), transfer, source.shard(), copy.shard());
    return copy;
  }

  public static DenseTensor doubles(
      Factory factory, ToDoubleFunction<long[]> function, long[] shape) {
    return tabulate(
        factory.allocate(DType.FLOAT64, shape),
        (index, address) -> Raw.setDouble(address, function.applyAsDouble(index)));
  }

  public static DenseTensor longs(Factory factory, ToLongFunction<long[]> function, long[] shape) {
    return tabulate(
        factory.allocate(DType.INT64, shape),
        (index, address) -> Raw.setLong(address, function.applyAsLong(index)));
  }

  private static DenseTensor tabulate(DenseTensor tensor, ObjLongConsumer<long[]> writer) {
    long[] shape = tensor.shape();
    RunFiller filler =
        (address, first, count) -> {
          long[] index = new long[shape.length];
          // The function gets a copy, so that it cannot derail the count.
          long[] lent = new long[shape.length];
          advance(index, shape, first);
          for (long i = 0; i < count; i++) {
            System.arraycopy(index, 0, lent, 0, index.length);
            writer.accept(lent, address + i * Long.BYTES);
            advance(index, shape, 1);
          }
        };
    return tensor
        .world()
        .comm()
        .agree(
            () -> {
              Factory.fill(tensor, filler);
              return tensor;
            });
  }

  private static void advance(long[] index, long[] shape, long steps) {
    long carry = steps;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] += carry;
      if (index[axis] < shape[axis]) {
        return;
      }
      carry = index[axis] / shape[axis];
      index[axis] %= shape[axis];
    }
  }

  public static DenseTensor shards(Factory factory, Strided shard) {
    RankWorld world = factory.world();
    List<Header> headers = Header.ofAllRanks(world, shard);
    Distribution distribution =
        switch (factory.choice()) {
          case Factory.Automatic() -> joined(headers, 0);
          case Factory.Split(int axis) -> joined(headers, axis);
          case Factory.Replicated() ->
              Distribution.replicated(world.size(), headers.getFirst().shape());
          case Factory.Exact(Distribution exact) -> exact;
        };
    for (int rank = 0; rank < headers.size(); rank++) {
      headers.get(rank).require(rank, headers.getFirst().dtype(), distribution.localShape(rank));
    }
    Strided copy = world.comm().agree(shard::copy);
    if (Distributions.replicas(distribution) > 1) {
      int[] replicaAxes = Distributions.replicaAxes(distribution);
      MeshComms.along(world, distribution.mesh(), replicaAxes).broadcastInto(copy, 0);
    }
    return new DenseTensor(world, distribution, copy);
  }

  private static Distribution joined(List<Header> headers, int axis) {
    long[] shape = headers.getFirst().shape();
    int along = Axes.normalize(axis, shape.length);
    // A shard with too few axes is refused later, with its shape.
    long[] extents =
        headers.stream()
            .map(Header::shape)
            .mapToLong(s -> along < s.length ? s[along] : 0)
            .toArray();
    return Splits.ofExtents(shape, along, extents);
  }

  public static DenseTensor fromRank(Factory factory, int root, @Nullable NdArray whole) {
    RankWorld world = factory.world();
    Export.requireRank(world, root);
    Strided mine = world.rank() == root && whole != null ? Strided.of(whole) : null;
    long[] described =
        world.comm().broadcast(mine == null ? new long[0] : Header.encode(mine), root);
    if (described.length == 0) {
      throw new IllegalArgumentException("fromRank: rank " + root + " passed no array");
    }
    Header header = Header.decode(described, 0);
    long[] shape = header.shape();
    Distribution held =
        Splits.onRank(world.size(), root, shape.length == 0 ? new long[] {1} : shape);
    long[] local = held.localShape(world.rank());
    Strided shard = mine == null ? Strided.empty(header.dtype(), local) : mine.reshape(local);
    DenseTensor source = new DenseTensor(world, held, shard);
    return shape.length > 0
        ? copy(source, factory)
        : whole(factory, copy(source, Factory.replicated(world)).shard().reshape());
  }

  /** What one rank's array is like. */
  private record Header(DType dtype, List<Long> extents) {
    private static final List<DType> TYPES = List.of(DType.values());

    static long[] encode(Strided array) {
      LongStream start = LongStream.of(TYPES.indexOf(array.dtype()), array.ndim());
      return LongStream.concat(start, Arrays.stream(array.shape())).toArray();
    }

    static Header decode(long[] words, int at) {
      LongStream extents = Arrays.stream(words, at + 2, at + 2 + (int) words[at + 1]);
      return new Header(TYPES.get((int) words[at]), extents.boxed().toList());
    }

    static List<Header> ofAllRanks(RankWorld world, Strided array) {
      long[] words = world.comm().allGather(encode(array));
      List<Header> headers = new ArrayList<>();
      for (int at = 0; at < words.length; at += 2 + headers.getLast().extents.size()) {
        headers.add(decode(words, at));
      }
      return headers;
    }

    long[] shape() {
      return extents.stream().mapToLong(Long::longValue).toArray();
    }

    void require(int rank, DType expectedType, long[] expectedShape) {
      if (dtype != expectedType || !Arrays.equals(shape(), expectedShape)) {
        throw new IllegalArgumentException(
            "fromLocal: rank %d passed %s %s, where %s %s would fit the others"
                .formatted(
                    rank, dtype, Axes.format(shape()), expectedType, Axes.format(expectedShape)));
      }
    }
  }
}
