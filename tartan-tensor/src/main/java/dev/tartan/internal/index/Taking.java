package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.Take;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.move.Worlds;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.shape.Transpose;
import dev.tartan.internal.sparse.SparseSlices;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Copies out the slices at listed positions of one axis. */
public final class Taking {
  private Taking() {}

  /** Takes a user's indices, of any shape. */
  public static Tensor checked(Tensor tensor, Tensor indices, int axis) {
    List<Tensor> operands = Worlds.common(List.of(tensor, indices));
    DenseTensor positions =
        Operands.positions(Export.dense(operands.get(1)), tensor.extent(axis), axis);
    return of(operands.getFirst(), positions, axis);
  }

  /** Takes checked positions of any shape. */
  public static Tensor of(Tensor tensor, DenseTensor positions, int axis) {
    long[] old = tensor.shape();
    long[] shape =
        Arrays.stream(
                new long[][] {
                  Arrays.copyOf(old, axis),
                  positions.shape(),
                  Arrays.copyOfRange(old, axis + 1, old.length)
                })
            .flatMapToLong(LongStream::of)
            .toArray();
    return switch (tensor) {
      case DenseTensor dense ->
          Temporaries.freed(
              () -> Reshape.dense(along(dense, Reshape.flat(positions), axis), shape));
      case SparseTensor sparse ->
          SparseSlices.take(sparse, axis, positions.toLongArray()).reshape(shape);
    };
  }

  /** Takes a vector of checked INT64 positions. */
  public static DenseTensor along(DenseTensor tensor, DenseTensor positions, int axis) {
    Distribution source = tensor.distribution();
    if (Splits.isLocal(tensor) && !positions.isReplicated()) {
      Distribution listed = positions.distribution();
      Distribution whole = Distribution.replicated(listed.mesh(), tensor.shape());
      return locally(tensor, positions.shard(), axis, whole.with(axis, listed.placement(0)));
    }
    Placement placement = source.placement(axis);
    if (placement.parts() == 1) {
      Distribution result = Distributions.reblock(source, axis, positions.size());
      return locally(tensor, Splits.whole(positions), axis, result);
    }
    return fetch(Splits.along(tensor, axis), Splits.along(positions, 0), axis);
  }

  private static DenseTensor locally(
      DenseTensor tensor, Strided positions, int axis, Distribution result) {
    RankWorld world = tensor.world();
    Strided shard =
        Temporaries.shard(
            world, tensor.dtype(), result, () -> Take.slices(tensor.shard(), axis, positions));
    return new DenseTensor(world, result, shard);
  }

  /** Each rank asks the owners for the slices at its own positions. */
  private static DenseTensor fetch(DenseTensor tensor, DenseTensor positions, int axis) {
    RankWorld world = tensor.world();
    Communicator comm = world.comm();
    Distribution result = tensor.distribution().with(axis, positions.distribution().placement(0));
    IndexRuns mine = tensor.distribution().indices(world.rank(), axis);
    long[] wanted = Sequences.bounds(positions.shard());
    boolean atHome = wanted[0] >= mine.first() && wanted[1] < mine.first() + mine.size();
    if (comm.allReduce(atHome, Monoid.AND)) {
      return locally(tensor, local(positions.shard(), mine), axis, result);
    }
    long[] boundaries = tensor.distribution().placement(axis).boundaries();
    Routing routing = Routing.byPosition(comm, positions.shard(), boundaries);
    Strided asked = routing.send(positions.shard());
    int[] order = Transpose.moving(tensor.ndim(), 0, axis);
    Strided answers =
        comm.agree(
            () ->
                Take.slices(tensor.shard(), axis, local(asked, mine))
                    .transpose(order)
                    .contiguous());
    return new DenseTensor(
        world, result, routing.reply(answers).transpose(Transpose.inverse(order)));
  }

  /** Turns global positions within a rank's block into positions in its shard. */
  static Strided local(Strided positions, IndexRuns block) {
    return block.first() == 0
        ? positions
        : Ufunc.apply(Op.SUBTRACT, positions, Strided.scalar(DType.INT64, block.first()));
  }
}
