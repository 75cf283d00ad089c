package dev.tartan.internal.composite;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes copies of tensors in which the elements that an index names are replaced or combined. */
public final class Updates {
  private Updates() {}

  /** Puts new values into a box of the target, and returns the tensor that results. */
  interface Writer {
    Value write(Value target, List<Slice> box, Value values);
  }

  public static Value apply(
      Value tensor, List<Item> index, Value values, @Nullable Monoid combine) {
    return apply(
        tensor, index, values, combine, (target, box, boxed) -> new Update(box).on(target, boxed));
  }

  static Value apply(
      Value tensor, List<Item> index, Value values, @Nullable Monoid combine, Writer writer) {
    List<Value> all = Item.meeting(index, tensor, values);
    Value target = all.getFirst();
    if (!target.isSparse()) {
      Require.dense(target, combine == null ? "with" : "scatter");
    }
    if (combine != null) {
      MonoidOps.of(combine).requireSupports(target.dtype());
    }
    return Interpreters.steps(
        target,
        () -> {
          Value cast = storedLike(target, all.get(1).astype(target.dtype()), combine);
          return update(
              target,
              new Selection(target, index, all.subList(2, all.size())),
              cast,
              combine,
              writer);
        });
  }

  /** Values for a sparse target become sparse before they broadcast, so that zeros cost nothing. */
  private static Value storedLike(Value target, Value values, @Nullable Monoid combine) {
    if (!target.isSparse()) {
      return values.toDense();
    }
    Scalar fill = combine == null ? target.fill() : Scalar.identityOf(combine, target.dtype());
    return values.isSparse()
        ? values
        : new Convert(Storage.SPARSE, fill == null ? Scalar.zero(target.dtype()) : fill).on(values);
  }

  private static Value update(
      Value target, Selection selection, Value values, @Nullable Monoid combine, Writer writer) {
    Value mask = combine == null && values.ndim() == 0 ? selection.soleMask() : null;
    Value view;
    if (mask != null) {
      view = mask.map(Op.WHERE, values, selection.view());
    } else if (selection.hasPicks()) {
      Picks picks = selection.picks();
      view = picks.write(selection.view(), fitted(values, picks.resultShape()), combine);
    } else {
      view = fitted(values, selection.viewShape());
      if (combine != null) {
        Expr both =
            Expr.combine(combine, new Expr.Input(0, view.dtype()), new Expr.Input(1, view.dtype()));
        view = new ElementMap(both).on(selection.view(), view);
      }
    }
    Value boxed = selection.toBox(view);
    return selection.hasPicks() && selection.takesAll()
        ? boxed.redistribute(target.distribution())
        : writer.write(target, List.of(selection.box()), boxed);
  }

  /** Broadcasts as NumPy's assignment does, which also drops leading axes of extent 1. */
  private static Value fitted(Value values, long[] shape) {
    Value trimmed = values;
    while (trimmed.ndim() > shape.length && trimmed.extent(0) == 1) {
      trimmed = trimmed.dropAxes(0);
    }
    return Arrays.equals(trimmed.shape(), shape) ? trimmed : trimmed.broadcastTo(shape);
  }
}
