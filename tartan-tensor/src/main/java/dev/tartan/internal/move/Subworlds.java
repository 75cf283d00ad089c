package dev.tartan.internal.move;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.TensorScope;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves tensors between a world and its subworlds. A split over a subworld is a split over the
 * world in which the other ranks' blocks are empty, so the ordinary redistribution does the work.
 * Everything here is collective over the world.
 */
public final class Subworlds {
  private Subworlds() {}

  /** Gives each subworld the whole tensor. */
  public static Tensor copyInto(Tensor tensor, RankWorld subworld) {
    RankWorld world = RankWorld.of(tensor.world());
    long[] leaders = leaders(world, subworld);
    if (tensor.isReplicated()) {
      return Worlds.visiting(tensor, subworld);
    }
    int axis = Distributions.firstCutAxis(tensor.distribution());
    Tensor mine = tensor;
    for (long leader : Arrays.stream(leaders).distinct().toArray()) {
      int[] members = IntStream.range(0, world.size()).filter(r -> leaders[r] == leader).toArray();
      Distribution there = Distribution.split(members.length, axis, tensor.shape());
      Tensor moved = tensor.redistribute(embedded(there, members, world.size()));
      if (leader == leaders[world.rank()]) {
        mine = Worlds.relabelled(moved, subworld, there);
      }
    }
    return mine;
  }

  /** Gives each subworld the blocks that its ranks hold. */
  public static Tensor divide(Tensor tensor, RankWorld subworld, int axis) {
    RankWorld world = RankWorld.of(tensor.world());
    leaders(world, subworld);
    Tensor split = plainSplit(tensor, axis);
    int[] members = membersIn(world, subworld);
    long[] boundaries = new long[members.length + 1];
    for (int i = 0; i < members.length; i++) {
      boundaries[i + 1] = boundaries[i] + split.distribution().indices(members[i], axis).size();
    }
    return Worlds.relabelled(split, subworld, blocks(tensor.shape(), axis, boundaries));
  }

  /** Spreads the tensor of the subworld that has the rank {@code root} over the whole world. */
  public static Tensor spread(@Nullable Tensor tensor, RankWorld world, int root) {
    Communicator comm = world.comm();
    Header header =
        comm.agree(() -> world.rank() == root ? Header.of(tensor, world) : Header.UNKNOWN)
            .broadcast(comm, root);
    boolean isMember = header.members.contains(world.rank());
    comm.agree(
        () -> {
          if (isMember && !Header.of(tensor, world).equals(header)) {
            throw new IllegalArgumentException(
                "rank %d shares a subworld with rank %d, but passed another tensor: %s"
                    .formatted(world.rank(), root, tensor));
          }
          if (isMember && tensor instanceof DenseTensor dense) {
            dense.shard().buffer().requireLive();
          }
        });
    long[] shape = header.extents();
    long[] cuttable = shape.length == 0 ? new long[] {1} : shape;
    int axis = Math.max(0, header.cutAxis);
    int[] members = header.ranks();
    Distribution there = Distribution.split(members.length, axis, cuttable);
    Distribution here = embedded(there, members, world.size());
    try (TensorScope scope = TensorScope.open()) {
      // The other ranks must hear of a failure within the subworld, or they would wait for ever.
      Tensor own = comm.agree(() -> isMember ? recut(Objects.requireNonNull(tensor), there) : null);
      Tensor source =
          own == null ? header.nothing(world, here) : Worlds.relabelled(own, world, here);
      Tensor result = header.cutAxis < 0 ? source.replicate() : source.resplit(axis);
      return scope.keep(shape.length == 0 ? result.reshape(shape) : result);
    }
  }

  private static Tensor recut(Tensor tensor, Distribution split) {
    return (tensor.ndim() == 0 ? tensor.reshape(1) : tensor).redistribute(split);
  }

  /** What the ranks outside a subworld must know of its tensor. A dense one's fill is zero. */
  private record Header(
      boolean isSparse, Scalar fill, int cutAxis, List<Long> shape, List<Integer> members) {
    static final Header UNKNOWN =
        new Header(false, Scalar.zero(DType.BOOL), 0, List.of(), List.of());

    static Header of(@Nullable Tensor tensor, RankWorld world) {
      if (tensor == null) {
        throw new IllegalArgumentException(
            "rank " + world.rank() + " belongs to the sending subworld, but passed no tensor");
      }
      return new Header(
          tensor.isSparse(),
          tensor instanceof SparseTensor sparse ? sparse.fillValue() : Scalar.zero(tensor.dtype()),
          Distributions.firstCutAxis(tensor.distribution()),
          Arrays.stream(tensor.shape()).boxed().toList(),
          Arrays.stream(membersIn(world, RankWorld.of(tensor.world()))).boxed().toList());
    }

    long[] extents() {
      return shape.stream().mapToLong(Long::longValue).toArray();
    }

    int[] ranks() {
      return members.stream().mapToInt(Integer::intValue).toArray();
    }

    Header broadcast(Communicator comm, int root) {
      return new Header(
          comm.broadcast(isSparse, root),
          Scalar.of(comm.broadcast(fill.toArray(), root)),
          comm.broadcast(cutAxis, root),
          Arrays.stream(comm.broadcast(extents(), root)).boxed().toList(),
          Arrays.stream(comm.broadcast(ranks(), root)).boxed().toList());
    }

    Tensor nothing(RankWorld world, Distribution distribution) {
      long[] local = distribution.localShape(world.rank());
      return isSparse
          ? SparseTensor.of(world, distribution, SparseBlocks.empty(fill.dtype(), local), fill)
          : new DenseTensor(world, distribution, Strided.empty(fill.dtype(), local));
    }
  }

  /** For each rank, the first rank of its subworld. Checks that the subworlds fit together. */
  private static long[] leaders(RankWorld world, RankWorld subworld) {
    int[] members = world.comm().agree(() -> membersIn(world, subworld));
    long[] leaders = world.comm().allGather((long) members[0]);
    return world
        .comm()
        .agree(
            () -> {
              IntStream led =
                  IntStream.range(0, world.size()).filter(r -> leaders[r] == members[0]);
              if (!Arrays.equals(led.toArray(), members)) {
                throw new IllegalArgumentException(
                    "the ranks passed subworlds from different calls, such as " + subworld);
              }
              return leaders;
            });
  }

  private static int[] membersIn(RankWorld world, RankWorld subworld) {
    for (RankWorld above = subworld; above != null; above = above.parent()) {
      if (above.equals(world)) {
        return subworld.members().stream().mapToInt(world.members()::indexOf).toArray();
      }
    }
    throw new IllegalArgumentException(subworld + " was not split from " + world);
  }

  private static Distribution embedded(Distribution split, int[] members, int ranks) {
    int axis = split.splitAxis().orElseThrow();
    long[] boundaries = new long[ranks + 1];
    for (int member = 0; member < members.length; member++) {
      boundaries[members[member] + 1] = split.indices(member, axis).size();
    }
    Arrays.parallelPrefix(boundaries, Long::sum);
    return blocks(split.shape(), axis, boundaries);
  }

  private static Distribution blocks(long[] shape, int axis, long[] boundaries) {
    Mesh line = Mesh.line(boundaries.length - 1);
    return Distribution.replicated(line, shape).with(axis, Placement.blocks(line, boundaries, 0));
  }

  private static Tensor plainSplit(Tensor tensor, int axis) {
    Placement placement = tensor.distribution().placement(axis);
    boolean isPlain =
        tensor.distribution().mesh().ndim() == 1 && placement.kind() == Placement.Kind.BLOCKS;
    return isPlain ? tensor : tensor.resplit(axis);
  }
}
