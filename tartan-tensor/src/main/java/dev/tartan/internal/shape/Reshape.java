package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.sparse.SparseShapes;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Changes a tensor's shape: in place where each rank's elements are a shard of the new one too. */
public final class Reshape {
  private Reshape() {}

  public static Tensor of(Tensor tensor, long[] shape) {
    return switch (tensor) {
      case DenseTensor dense -> dense(dense, shape);
      case SparseTensor sparse -> SparseShapes.reshape(sparse, shape);
    };
  }

  public static DenseTensor dense(DenseTensor tensor, long... requested) {
    long[] shape = Axes.resolve(requested, tensor.size());
    if (Arrays.equals(shape, tensor.shape())) {
      return tensor;
    }
    RankWorld world = tensor.world();
    if (tensor.size() == 0) {
      Factory factory = tensor.isReplicated() ? Factory.replicated(world) : Factory.of(world);
      return factory.allocate(tensor.dtype(), shape);
    }
    Distribution aligned = aligned(tensor.distribution(), shape);
    if (aligned != null) {
      long[] local = aligned.localShape(world.rank());
      Strided shard = Temporaries.shard(tensor, () -> tensor.shard().reshape(local));
      return new DenseTensor(world, aligned, shard);
    }
    if (shape.length == 0) {
      return DenseTensor.replicated(world, Splits.whole(tensor).reshape());
    }
    return Temporaries.freed(() -> Reflow.to(tensor, Factory.automatic(world.size(), shape)));
  }

  public static DenseTensor flat(DenseTensor tensor) {
    return dense(tensor, tensor.size());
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
