package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.move.Redistribution;
import dev.tartan.internal.sparse.SparseSlices;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.AxisCopy;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads and writes strided boxes, given as one resolved slice for each axis. */
public final class Slicing {
  private Slicing() {}

  /** Returns the slices that take everything. */
  public static Slice[] all(long[] shape) {
    return Arrays.stream(shape).mapToObj(extent -> new Slice(0, 1, extent)).toArray(Slice[]::new);
  }

  /** Returns the slices that take everything along all axes but one. */
  public static Slice[] allBut(long[] shape, int axis, Slice slice) {
    Slice[] slices = all(shape);
    slices[axis] = slice;
    return slices;
  }

  public static Tensor along(Tensor tensor, int axis, Slice slice) {
    return of(tensor, allBut(tensor.shape(), axis, slice));
  }

  public static DenseTensor along(DenseTensor tensor, int axis, long start, long count) {
    return dense(tensor, allBut(tensor.shape(), axis, new Slice(start, 1, count)));
  }

  public static Tensor of(Tensor tensor, Slice[] slices) {
    return switch (tensor) {
      case DenseTensor dense -> dense(dense, slices);
      case SparseTensor sparse -> SparseSlices.slice(sparse, slices);
    };
  }

  /** Reverses some axes, or all if none are given. */
  public static Tensor flip(Tensor tensor, int[] axes) {
    Slice[] slices = all(tensor.shape());
    int[] reversed =
        axes.length == 0
            ? Axes.permutation(axes, slices.length)
            : Axes.distinct(axes, slices.length);
    for (int axis : reversed) {
      slices[axis] = Slice.resolve(-1, Long.MIN_VALUE, -1, tensor.extent(axis));
    }
    return of(tensor, slices);
  }

  /** Returns a view, unless a cut axis is reversed or cyclic: such an axis moves to even blocks. */
  public static DenseTensor dense(DenseTensor tensor, Slice[] slices) {
    DenseTensor view = tensor;
    List<Integer> moving = new ArrayList<>();
    for (int axis = 0; axis < slices.length; axis++) {
      Placement placement = tensor.distribution().placement(axis);
      Slice slice = slices[axis];
      if (slice.step() == 1 && slice.count() == placement.extent()) {
        continue;
      }
      if (placement.parts() == 1
          || (placement.kind() == Placement.Kind.BLOCKS && slice.step() > 0)) {
        view = view(view, axis, slice);
      } else {
        moving.add(axis);
      }
    }
    if (moving.isEmpty()) {
      return view;
    }
    Distribution target = view.distribution();
    Slice[] rest = all(view.shape());
    for (int axis : moving) {
      target = Distributions.reblock(target, axis, slices[axis].count());
      rest[axis] = slices[axis];
    }
    List<AxisCopy> copies = new ArrayList<>();
    for (int axis = 0; axis < rest.length; axis++) {
      copies.add(AxisCopy.slice(axis, rest[axis].start(), rest[axis].step(), rest[axis].count()));
    }
    return Redistribution.transfer(view, new Transfer(view.distribution(), target, copies));
  }

  private static DenseTensor view(DenseTensor tensor, int axis, Slice slice) {
    RankWorld world = tensor.world();
    Distribution source = tensor.distribution();
    Placement placement = source.placement(axis);
    if (placement.parts() == 1) {
      Distribution sliced = Distributions.reblock(source, axis, slice.count());
      return new DenseTensor(world, sliced, tensor.shard().slice(axis, slice));
    }
    long[] old = placement.boundaries();
    long[] cuts = new long[old.length];
    Arrays.setAll(
        cuts,
        p -> Math.clamp(Math.ceilDiv(old[p] - slice.start(), slice.step()), 0, slice.count()));
    int part = placement.partOfRank(world.rank());
    long count = cuts[part + 1] - cuts[part];
    long first = count == 0 ? 0 : slice.start() + cuts[part] * slice.step() - old[part];
    Strided shard = tensor.shard().slice(axis, new Slice(first, slice.step(), count));
    return new DenseTensor(world, Distributions.reblock(source, axis, cuts), shard);
  }

  /** Copies {@code values}, which have the box's shape, into a tensor that is being made. */
  public static void write(DenseTensor values, DenseTensor target, Slice[] box) {
    if (values.size() == 0) {
      return;
    }
    List<AxisCopy> copies = new ArrayList<>();
    for (int axis = 0; axis < box.length; axis++) {
      copies.add(new AxisCopy(axis, 0, 1, box[axis].start(), box[axis].step(), box[axis].count()));
    }
    Transfer transfer = new Transfer(values.distribution(), target.distribution(), copies);
    Redistribution.copy(target.world(), transfer, values.shard(), target.shard());
  }
}
