package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Slice;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.Redistribution;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.AxisCopy;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads and writes strided boxes, given as one resolved slice for each axis. */
public final class Slicing {
  private Slicing() {}

  public static DenseShard along(DenseShard tensor, int axis, long start, long count) {
    return of(tensor, Slice.allBut(tensor.shape(), axis, new Slice(start, 1, count)));
  }

  /** Returns a view, unless a cut axis is reversed or cyclic: such an axis moves to even blocks. */
  public static DenseShard of(DenseShard tensor, Slice[] slices) {
    DenseShard view = tensor;
    List<Integer> moving = new ArrayList<>();
    for (int axis = 0; axis < slices.length; axis++) {
      Placement placement = tensor.distribution().placement(axis);
      Slice slice = slices[axis];
      if (takesAll(placement, slice)) {
        continue;
      }
      if (stays(placement, slice)) {
        view = view(view, axis, slice);
      } else {
        moving.add(axis);
      }
    }
    if (moving.isEmpty()) {
      return view;
    }
    Distribution target = view.distribution();
    Slice[] rest = Slice.all(view.shape());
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

  /** Returns where the result lies. */
  public static Distribution distribution(Distribution source, List<Slice> slices) {
    Distribution result = source;
    for (int axis = 0; axis < slices.size(); axis++) {
      result = distribution(result, axis, slices.get(axis));
    }
    return result;
  }

  private static Distribution distribution(Distribution source, int axis, Slice slice) {
    Placement placement = source.placement(axis);
    if (takesAll(placement, slice)) {
      return source;
    }
    if (placement.parts() == 1 || !stays(placement, slice)) {
      return Distributions.reblock(source, axis, slice.count());
    }
    long[] cuts = placement.boundaries();
    Arrays.setAll(
        cuts,
        p -> Math.clamp(Math.ceilDiv(cuts[p] - slice.start(), slice.step()), 0, slice.count()));
    return Distributions.reblock(source, axis, cuts);
  }

  /** Returns whether {@link #of} gives a view, and moves nothing. */
  public static boolean isView(Distribution source, List<Slice> slices) {
    return IntStream.range(0, slices.size())
        .allMatch(
            axis ->
                takesAll(source.placement(axis), slices.get(axis))
                    || stays(source.placement(axis), slices.get(axis)));
  }

  private static boolean takesAll(Placement placement, Slice slice) {
    return slice.step() == 1 && slice.count() == placement.extent();
  }

  private static boolean stays(Placement placement, Slice slice) {
    return placement.parts() == 1
        || (placement.kind() == Placement.Kind.BLOCKS && slice.step() > 0);
  }

  private static DenseShard view(DenseShard tensor, int axis, Slice slice) {
    int rank = tensor.world().rank();
    Distribution sliced = distribution(tensor.distribution(), axis, slice);
    IndexRuns mine = sliced.indices(rank, axis);
    long before = tensor.distribution().indices(rank, axis).first();
    long first = mine.size() == 0 ? 0 : slice.start() + mine.first() * slice.step() - before;
    return new DenseShard(
        tensor.world(),
        sliced,
        tensor.array().slice(axis, new Slice(first, slice.step(), mine.size())));
  }

  /** Copies {@code values}, which have the box's shape, into a tensor that is being made. */
  public static void write(DenseShard values, DenseShard target, Slice[] box) {
    if (values.size() == 0) {
      return;
    }
    if (Splits.isLocal(values) && Splits.isLocal(target)) {
      target.array().slice(box).copyFrom(values.array());
      return;
    }
    List<AxisCopy> copies = new ArrayList<>();
    for (int axis = 0; axis < box.length; axis++) {
      copies.add(new AxisCopy(axis, 0, 1, box[axis].start(), box[axis].step(), box[axis].count()));
    }
    Transfer transfer = new Transfer(values.distribution(), target.distribution(), copies);
    Redistribution.copy(target.world(), transfer, values.array(), target.array());
  }
}
