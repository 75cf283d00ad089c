package dev.tartan.internal.move;

import dev.tartan.Tensor;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.layout.Distribution;
import java.util.HashSet;
import java.util.List;

/**
 * Decides whether tensors of different worlds may meet. A sparse guest counts its entries
 * collectively.
 */
public final class Worlds {
  private Worlds() {}

  /**
   * The operands, all in one world: that of an operand on whose ranks the others are replicated.
   *
   * @throws IllegalArgumentException if there is no such world
   */
  public static List<Tensor> common(List<? extends Tensor> operands) {
    Tensor first = operands.getFirst();
    for (Tensor operand : operands) {
      if (!operand.world().equals(first.world())) {
        RankWorld host = host(operands, first, operand);
        return operands.stream().map(each -> visiting(each, host)).toList();
      }
    }
    return List.copyOf(operands);
  }

  private static RankWorld host(List<? extends Tensor> operands, Tensor one, Tensor another) {
    for (Tensor candidate : operands) {
      RankWorld host = RankWorld.of(candidate.world());
      if (operands.stream().allMatch(operand -> isPresentIn(operand, host))) {
        return host;
      }
    }
    throw new IllegalArgumentException(
        ("the operands belong to different worlds, %s and %s; move one with Layouts.toSubworld or"
                + " Layouts.toWorld, or replicate it on all of the other's ranks")
            .formatted(one.world(), another.world()));
  }

  private static boolean isPresentIn(Tensor tensor, RankWorld host) {
    RankWorld home = RankWorld.of(tensor.world());
    if (home.equals(host)) {
      return true;
    }
    // Unrelated worlds share only the calling rank: others may hold other values.
    return tensor.isReplicated()
        && (home.root().equals(host.root())
            ? new HashSet<>(home.members()).containsAll(host.members())
            : host.size() == 1);
  }

  /** A replicated tensor, as one of a world that has some of its ranks. */
  static Tensor visiting(Tensor tensor, RankWorld host) {
    return tensor.world().equals(host)
        ? tensor
        : relabelled(tensor, host, Distribution.replicated(host.size(), tensor.shape()));
  }

  /** This rank's shard, as its part of a tensor in another world. */
  static Tensor relabelled(Tensor tensor, RankWorld world, Distribution distribution) {
    return switch (tensor) {
      case DenseTensor dense -> new DenseTensor(world, distribution, dense.shard());
      case SparseTensor sparse ->
          SparseTensor.of(world, distribution, sparse.block(), sparse.fillValue());
    };
  }
}
