package dev.tartan.internal.exec;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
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
  public static Value copyInto(Shard tensor, RankWorld subworld) {
    RankWorld world = tensor.world();
    long[] leaders = leaders(world, subworld);
    if (tensor.isReplicated()) {
      return tensor.world().equals(subworld) ? tensor : Worlds.visit(tensor, subworld, false);
    }
    int axis = Distributions.firstCutAxis(tensor.distribution());
    Value mine = tensor;
    for (long leader : Arrays.stream(leaders).distinct().toArray()) {
      int[] members = IntStream.range(0, world.size()).filter(r -> leaders[r] == leader).toArray();
      Distribution there = Distribution.split(members.length, axis, tensor.shape());
      Value moved = tensor.redistribute(embedded(there, members, world.size()));
      if (leader == leaders[world.rank()]) {
        mine = ((Shard) moved).relabelled(subworld, there);
      }
    }
    return mine;
  }

  /** Gives each subworld the blocks that its ranks hold. */
  public static Value divide(Shard tensor, RankWorld subworld, int axis) {
    RankWorld world = tensor.world();
    leaders(world, subworld);
    Value split = plainSplit(tensor, axis);
    int[] members = membersIn(world, subworld);
    long[] boundaries = new long[members.length + 1];
    for (int i = 0; i < members.length; i++) {
      boundaries[i + 1] = boundaries[i] + split.distribution().indices(members[i], axis).size();
    }
    return ((Shard) split).relabelled(subworld, blocks(tensor.shape(), axis, boundaries));
  }

  /** Spreads the tensor of the subworld that has the rank {@code root} over the whole world. */
  public static Value spread(@Nullable Value tensor, RankWorld world, int root) {
    Header own =
        world.fallible(() -> world.rank() == root ? Header.of(tensor, world) : Header.UNKNOWN);
    Header header = own.broadcast(world.meet(), root);
    boolean isMember = header.members.contains(world.rank());
    world.fallible(
        () -> {
          if (isMember && !Header.of(tensor, world).equals(header)) {
            throw new IllegalArgumentException(
                "rank %d shares a subworld with rank %d, but passed another tensor: %s"
                    .formatted(world.rank(), root, tensor));
          }
          if (isMember) {
            ((Shard) requireNonNull(tensor))
                .arrays()
                .forEach(array -> array.buffer().requireLive());
          }
        });
    Communicator _ = world.meet();
    long[] shape = header.extents();
    long[] cuttable = shape.length == 0 ? new long[] {1} : shape;
    int axis = Math.max(0, header.cutAxis);
    int[] members = header.ranks();
    Distribution there = Distribution.split(members.length, axis, cuttable);
    Distribution here = embedded(there, members, world.size());
    // The other ranks must hear of a failure within the subworld, or they would wait for ever.
    Value mine = world.fallible(() -> isMember ? recut(requireNonNull(tensor), there) : null);
    Communicator _ = world.meet();
    Value source =
        mine == null ? header.nothing(world, here) : ((Shard) mine).relabelled(world, here);
    Value result = header.cutAxis < 0 ? source.replicate() : source.resplit(axis);
    return shape.length == 0 ? result.reshape(shape) : result;
  }

  private static Value recut(Value tensor, Distribution split) {
    return (tensor.ndim() == 0 ? tensor.reshape(1) : tensor).redistribute(split);
  }

  /** What the ranks outside a subworld must know of its tensor. A dense one's fill is zero. */
  private record Header(
      boolean isSparse, Scalar fill, int cutAxis, List<Long> shape, List<Integer> members) {
    static final Header UNKNOWN =
        new Header(false, Scalar.zero(DType.BOOL), 0, List.of(), List.of());

    static Header of(@Nullable Value tensor, RankWorld world) {
      if (tensor == null) {
        throw new IllegalArgumentException(
            "rank " + world.rank() + " belongs to the sending subworld, but passed no tensor");
      }
      return new Header(
          tensor.isSparse(),
          ((Shard) tensor).fill(),
          Distributions.firstCutAxis(tensor.distribution()),
          Arrays.stream(tensor.shape()).boxed().toList(),
          Arrays.stream(membersIn(world, (RankWorld) tensor.world())).boxed().toList());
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

    Value nothing(RankWorld world, Distribution distribution) {
      long[] local = distribution.localShape(world.rank());
      return isSparse
          ? SparseShard.of(world, distribution, SparseBlocks.empty(fill.dtype(), local), fill)
          : new DenseShard(world, distribution, Strided.empty(fill.dtype(), local));
    }
  }

  /** For each rank, the first rank of its subworld. Checks that the subworlds fit together. */
  private static long[] leaders(RankWorld world, RankWorld subworld) {
    int[] members = world.fallible(() -> membersIn(world, subworld));
    long[] leaders = world.meet().allGather((long) members[0]);
    world.fallible(
        () -> {
          IntStream led = IntStream.range(0, world.size()).filter(r -> leaders[r] == members[0]);
          if (!Arrays.equals(led.toArray(), members)) {
            throw new IllegalArgumentException(
                "the ranks passed subworlds from different calls, such as " + subworld);
          }
        });
    Communicator _ = world.meet();
    return leaders;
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

  private static Value plainSplit(Value tensor, int axis) {
    Placement placement = tensor.distribution().placement(axis);
    boolean isPlain =
        tensor.distribution().mesh().ndim() == 1 && placement.kind() == Placement.Kind.BLOCKS;
    return isPlain ? tensor : tensor.resplit(axis);
  }
}
