package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.NdArray;
import dev.tartan.internal.HaloHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.exec.Subworlds;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.Halos;
import dev.tartan.internal.exec.dense.LinearMoves;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Moves a tensor's elements without changing them: to neighbours, between worlds, and into and out
 * of linear layouts. {@link Tensor#redistribute} moves them between distributions.
 */
public final class Layouts {
  private Layouts() {}

  /**
   * Returns the same values with even blocks on the same mesh axes, as is useful after a slice.
   * Collective; copies unless the blocks are even already.
   */
  public static Tensor rebalance(Tensor tensor) {
    return tensor.redistribute(Distributions.balanced(tensor.distribution()));
  }

  /**
   * Copies this rank's shard of a dense tensor with a rim of {@code width} elements on each side of
   * every axis, which stops at the tensor's ends. Collective; only ranks whose shards lie within
   * reach exchange data.
   */
  public static Halo halo(Tensor tensor, long width) {
    return uniformHalo(tensor, width, false);
  }

  /** As {@link #halo(Tensor, long)}, but the rim wraps around the tensor's ends. Collective. */
  public static Halo periodicHalo(Tensor tensor, long width) {
    return uniformHalo(tensor, width, true);
  }

  /**
   * As {@link #halo(Tensor, long)}, with a width and a choice to wrap for each axis. Collective.
   */
  public static Halo halo(Tensor tensor, long[] widths, boolean[] periodic) {
    return new HaloHandle(
        Export.read(
            Require.dense(value(tensor), "halo"),
            "halo",
            x -> Halos.exchange(x, widths, periodic)));
  }

  private static Halo uniformHalo(Tensor tensor, long width, boolean wraps) {
    long[] widths = new long[tensor.ndim()];
    boolean[] periodic = new boolean[tensor.ndim()];
    Arrays.fill(widths, width);
    Arrays.fill(periodic, wraps);
    return halo(tensor, widths, periodic);
  }

  /**
   * Gives every subworld the whole tensor: as a view if it is replicated, and else split along its
   * first cut axis, copying what has to move. Collective over the tensor's world; each rank passes
   * its own result of one {@link World#subworld} call.
   */
  public static Tensor toSubworld(Tensor tensor, World subworld) {
    return between("toSubworld", tensor, x -> Subworlds.copyInto(x, WorldHandle.ranks(subworld)));
  }

  /**
   * Divides a tensor among subworlds: each gets its own ranks' blocks along {@code axis}, joined in
   * order. Nothing is copied if the tensor is split along that axis; otherwise it is split evenly
   * first. Collective over the tensor's world.
   */
  public static Tensor divide(Tensor tensor, World subworld, int axis) {
    return between("divide", tensor, x -> Subworlds.divide(x, WorldHandle.ranks(subworld), axis));
  }

  /**
   * Brings a subworld's tensor to a world from which that subworld was split: replicated if the
   * tensor is, and else split along its first cut axis. It copies unless nothing has to move.
   * Collective over {@code world}.
   *
   * @param tensor the tensor; ignored, and so possibly null, on ranks of other subworlds
   * @param root the rank in {@code world} of any member of the sending subworld
   */
  public static Tensor toWorld(@Nullable Tensor tensor, World world, int root) {
    if (root < 0 || root >= world.size()) {
      throw new IllegalArgumentException(world + " has no rank " + root);
    }
    RankWorld ranks = WorldHandle.ranks(world);
    Value sent = tensor == null ? null : value(tensor).computed("toWorld");
    return tensor(
        Factory.automatic(ranks).imported("toWorld", () -> Subworlds.spread(sent, ranks, root)));
  }

  /**
   * Copies a dense tensor into a linear layout, and returns this rank's buffer, a new 1-d array.
   * Collective.
   *
   * <p>The layout's outputs are the tensor's axes, and its inputs are {@link LinearLayout#OFFSET}
   * and mesh axes. Those are matched by name with the tensor's mesh; if the names are others, they
   * make up the rank's number, with the first in the lowest bits.
   */
  public static NdArray toLinear(Tensor tensor, LinearLayout layout) {
    return Export.read(
        Require.dense(value(tensor), "toLinear"), "toLinear", x -> LinearMoves.deliver(x, layout));
  }

  /**
   * Copies the ranks' buffers, which hold every element in a linear layout, into a tensor. The
   * layout's inputs are matched with the distribution's mesh as in {@link #toLinear}. Collective.
   */
  public static Tensor fromLinear(
      World world, NdArray buffer, LinearLayout layout, Distribution distribution) {
    RankWorld ranks = WorldHandle.ranks(world);
    return tensor(
        Factory.automatic(ranks)
            .imported("fromLinear", () -> LinearMoves.build(ranks, buffer, layout, distribution)));
  }

  /**
   * Copies the ranks' buffers from one linear layout to another, both over the offset and the axes
   * of {@code mesh}, and returns this rank's new buffer. Collective; data crosses only the mesh
   * axes that {@link dev.tartan.layout.LayoutConversion} names.
   */
  public static NdArray convert(
      World world, Mesh mesh, NdArray buffer, LinearLayout from, LinearLayout to) {
    RankWorld ranks = WorldHandle.ranks(world);
    return Operation.run(
        ranks, List.of(), () -> LinearMoves.convert(ranks, mesh, buffer, from, to));
  }

  private static Tensor between(String name, Tensor tensor, Function<Shard, Value> move) {
    return tensor(
        Opaque.one(
            name, List.of(move), null, in -> move.apply((Shard) in.getFirst()), value(tensor)));
  }
}
