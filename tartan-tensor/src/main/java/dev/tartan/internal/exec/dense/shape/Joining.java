package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Pad;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.Distributions;
import java.util.List;

/** Makes tensors of boxes that are copied from others. */
public final class Joining {
  private Joining() {}

  public static DenseShard concat(List<? extends Value> tensors, int axis) {
    return copyAll(tensors, axis, distribution(tensors, axis));
  }

  /** Returns where joined tensors lie: as the largest that is split. */
  public static Distribution distribution(List<? extends Value> tensors, int axis) {
    Value model = tensors.getFirst();
    long extent = 0;
    for (Value tensor : tensors) {
      extent = Math.addExact(extent, tensor.extent(axis));
      if (!tensor.isReplicated() && (model.isReplicated() || tensor.size() > model.size())) {
        model = tensor;
      }
    }
    return Distributions.reblock(model.distribution(), axis, extent);
  }

  public static DenseShard roll(DenseShard tensor, long shift, int axis) {
    long rest = tensor.extent(axis) - shift;
    if (tensor.distribution().placement(axis).parts() == 1) {
      DenseShard rolled = DenseShard.empty(tensor.world(), tensor.distribution(), tensor.dtype());
      Strided from = tensor.array();
      Copy.copy(from.slice(axis, rest, rest + shift), rolled.array().slice(axis, 0, shift));
      Copy.copy(from.slice(axis, 0, rest), rolled.array().slice(axis, shift, rest + shift));
      return rolled;
    }
    List<DenseShard> halves =
        List.of(Slicing.along(tensor, axis, rest, shift), Slicing.along(tensor, axis, 0, rest));
    return copyAll(halves, axis, tensor.distribution());
  }

  private static DenseShard copyAll(List<? extends Value> tensors, int axis, Distribution to) {
    DType dtype = tensors.stream().map(Value::dtype).reduce(DType::promote).orElseThrow();
    DenseShard result = DenseShard.empty((RankWorld) tensors.getFirst().world(), to, dtype);
    long start = 0;
    for (Value tensor : tensors) {
      Slice[] box = Slice.allBut(to.shape(), axis, new Slice(start, 1, tensor.extent(axis)));
      Slicing.write(DenseShard.of(tensor.astype(dtype).toDense()), result, box);
      start += tensor.extent(axis);
    }
    return result;
  }

  public static DenseShard pad(DenseShard tensor, Pad pad) {
    DenseShard result =
        DenseShard.filled(
            tensor.world(), grown(tensor.distribution(), Lists.longs(pad.extents())), pad.border());
    Slicing.write(tensor, result, pad.inside().toArray(Slice[]::new));
    return result;
  }

  /** Returns where a padded tensor lies: an axis that grows gets even blocks. */
  public static Distribution grown(Distribution source, long[] shape) {
    return Broadcasts.stretch(source, shape);
  }

  public static DenseShard update(DenseShard tensor, DenseShard values, List<Slice> box) {
    DenseShard copy = DenseShard.empty(tensor.world(), tensor.distribution(), tensor.dtype());
    copy.array().copyFrom(tensor.array());
    Slicing.write(values, copy, box.toArray(Slice[]::new));
    return copy;
  }
}
