package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Changes a tensor's shape: in place where each rank's elements are a shard of the new one too. */
public final class Reshape {
  private Reshape() {}

  public static DenseShard of(DenseShard tensor, long... requested) {
    long[] shape = Axes.resolve(requested, tensor.size());
    if (Arrays.equals(shape, tensor.shape())) {
      return tensor;
    }
    RankWorld world = tensor.world();
    Distribution source = tensor.distribution();
    if (tensor.size() == 0) {
      return DenseShard.empty(world, distribution(source, shape), tensor.dtype());
    }
    Distribution aligned = aligned(source, shape);
    if (aligned != null) {
      world.expect(tensor.weight());
      return new DenseShard(
          world, aligned, tensor.array().reshape(aligned.localShape(world.rank())));
    }
    return shape.length == 0
        ? DenseShard.replicated(world, Splits.whole(tensor).reshape())
        : Temporaries.freed(() -> Reflow.to(tensor, distribution(source, shape)));
  }

  /** Returns where the result lies. */
  public static Distribution distribution(Distribution source, long[] shape) {
    int ranks = source.mesh().size();
    if (Axes.size(shape) == 0) {
      return source.isReplicated()
          ? Distribution.replicated(ranks, shape)
          : Distributions.automatic(ranks, shape);
    }
    Distribution aligned = aligned(source, shape);
    return aligned != null ? aligned : Distributions.automatic(ranks, shape);
  }

  public static DenseShard flat(DenseShard tensor) {
    return of(tensor, tensor.size());
  }

  /**
   * Returns a distribution of the new shape in which no element changes rank, if there is one. A
   * cut carries over to an axis that has as many elements before it, if it falls between indices.
   */
  private static @Nullable Distribution aligned(Distribution source, long[] shape) {
    long[] old = source.shape();
    Distribution result = Distribution.replicated(source.mesh(), shape);
    for (int axis = 0; axis < old.length; axis++) {
      Placement cut = source.placement(axis);
      long inner = Splits.inner(old, axis);
      for (int host = 0; !cut.isWhole(); host++) {
        if (host == shape.length) {
          return null;
        }
        boolean free = result.placement(host).isWhole() && (shape[host] > 1 || old[axis] == 1);
        if (free && shape[host] * Splits.inner(shape, host) == old[axis] * inner) {
          Placement scaled = scaled(source.mesh(), cut, inner, Splits.inner(shape, host));
          if (scaled != null) {
            result = result.with(host, scaled);
            break;
          }
        }
      }
    }
    return result;
  }

  private static @Nullable Placement scaled(Mesh mesh, Placement cut, long inner, long newInner) {
    if (cut.kind() == Placement.Kind.CYCLIC) {
      long block = Math.min(cut.blockSize(), cut.extent()) * inner;
      return block % newInner != 0
          ? null
          : Placement.cyclic(
              mesh, cut.extent() * inner / newInner, block / newInner, cut.meshAxes());
    }
    long[] boundaries = cut.boundaries();
    for (int part = 0; part < boundaries.length; part++) {
      if (boundaries[part] * inner % newInner != 0) {
        return null;
      }
      boundaries[part] = boundaries[part] * inner / newInner;
    }
    return Placement.blocks(mesh, boundaries, cut.meshAxes());
  }
}
