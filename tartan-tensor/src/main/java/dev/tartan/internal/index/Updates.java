package dev.tartan.internal.index;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Stretching;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.shape.UnitAxes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes copies of tensors in which the elements that an index names are replaced or combined. */
public final class Updates {
  private Updates() {}

  public static DenseTensor apply(
      Tensor tensor, Index index, Tensor values, @Nullable Monoid combine) {
    List<Tensor> operands = ((Subscript) index).host(tensor, values);
    DenseTensor target =
        DenseTensor.require(operands.getFirst(), combine == null ? "with" : "scatter");
    if (combine != null) {
      MonoidOps.of(combine).requireSupports(target.dtype());
    }
    return Temporaries.freed(
        () -> {
          DenseTensor cast = Export.dense(operands.getLast().astype(target.dtype()));
          return update(target, index, cast, combine).redistribute(target.distribution());
        });
  }

  private static DenseTensor update(
      DenseTensor target, Index index, DenseTensor values, @Nullable Monoid combine) {
    if (combine == null
        && values.ndim() == 0
        && ((Subscript) index).items().size() == 1
        && ((Subscript) index).items().getFirst() instanceof Item.Mask(DenseTensor mask)
        && Arrays.equals(mask.shape(), target.shape())) {
      return (DenseTensor) Elementwise.where(mask, values, target);
    }
    Selection selection = Selection.of(target, index);
    DenseTensor view;
    if (selection.hasPicks()) {
      Picks picks = selection.picks();
      view =
          picks.write((DenseTensor) selection.view(), fitted(values, picks.resultShape()), combine);
    } else {
      view = fitted(values, selection.viewShape());
      if (combine != null) {
        view = combined((DenseTensor) selection.view(), view, combine);
      }
    }
    DenseTensor boxed = selection.toBox(view);
    if (selection.hasPicks() && Arrays.equals(selection.box(), Slicing.all(target.shape()))) {
      return boxed;
    }
    DenseTensor copy = target.withShard(Temporaries.shard(target, target.shard()::copy));
    Slicing.write(boxed, copy, selection.box());
    return copy;
  }

  /** Broadcasts as NumPy's assignment does, which also drops leading axes of extent 1. */
  private static DenseTensor fitted(DenseTensor values, long[] shape) {
    DenseTensor trimmed = values;
    while (trimmed.ndim() > shape.length && trimmed.extent(0) == 1) {
      trimmed = (DenseTensor) UnitAxes.drop(trimmed, 0);
    }
    return Stretching.dense(trimmed, shape);
  }

  private static DenseTensor combined(DenseTensor old, DenseTensor values, Monoid combine) {
    Strided beside = values.redistribute(old.distribution()).shard();
    return old.withShard(
        old.world()
            .comm()
            .agree(
                () -> {
                  Strided result = Strided.emptyLike(old.shard(), old.dtype());
                  Ufunc.combine(combine, old.shard(), beside, result);
                  return result;
                }));
  }
}
