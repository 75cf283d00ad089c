package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An index resolved against a tensor, as steps: slice a box, drop the axes that integers name,
 * insert new axes, and last pick by the index tensors, if there are any.
 */
public final class Selection {
  private final Value tensor;
  private final List<Value> operands;
  private final Slice[] box;
  private final List<Integer> dropped = new ArrayList<>();
  private final List<Integer> inserted = new ArrayList<>();
  private final List<Picks.Source> sources = new ArrayList<>();
  private int pickedAt;

  /** The operands are the tensors of the items, in their order and in the tensor's world. */
  Selection(Value tensor, List<Item> items, List<Value> operands) {
    this.tensor = tensor;
    this.operands = operands;
    this.box = Slice.all(tensor.shape());
    int spare = spareAxes(items);
    int axis = 0;
    for (Item item : items) {
      resolve(item, axis, axis - dropped.size() + inserted.size());
      axis += item instanceof Item.Ellipsis ? spare : item.axes();
    }
    if (!sources.isEmpty()) {
      pickedAt = areAdjacent(items) ? sources.getFirst().viewAxis() : 0;
    }
  }

  /** Returns {@code tensor[items]}. */
  public static Value read(Value tensor, List<Item> items) {
    List<Value> all = Item.meeting(items, tensor);
    if (all.size() == 1 && !tensor.isSparse() && tensor.world().size() == 1) {
      // Views of a whole array leave nothing to free.
      return new Selection(tensor, items, List.of()).view();
    }
    return Interpreters.steps(
        all.getFirst(),
        () -> {
          Selection selection = new Selection(all.getFirst(), items, all.subList(1, all.size()));
          return selection.hasPicks() ? selection.picks().read(selection.view()) : selection.view();
        });
  }

  private Value nextOperand() {
    Value operand = operands.get(sources.size());
    // A mask of a sparse tensor's shape may be far too large to write out.
    return tensor.isSparse() && operand.dtype() == DType.BOOL ? operand : operand.toDense();
  }

  /** Returns the only index tensor, lined up with the view, if it is a mask. */
  @Nullable Value soleMask() {
    if (sources.size() != 1 || sources.getFirst().tensor().dtype() != DType.BOOL) {
      return null;
    }
    Picks.Source source = sources.getFirst();
    Value mask = source.tensor();
    if (tensor.isSparse() && !mask.isSparse()) {
      mask = new Convert(Storage.SPARSE, Scalar.zero(DType.BOOL)).on(mask);
    }
    for (int axis = source.viewAxis() + source.span(); axis < viewShape().length; axis++) {
      mask = mask.insertAxis(mask.ndim());
    }
    return mask;
  }

  boolean takesAll() {
    for (int axis = 0; axis < box.length; axis++) {
      Slice slice = box[axis];
      if (slice.start() != 0 || slice.step() != 1 || slice.count() != tensor.extent(axis)) {
        return false;
      }
    }
    return true;
  }

  private int spareAxes(List<Item> items) {
    int ellipses = 0;
    int named = 0;
    for (Item item : items) {
      ellipses += item instanceof Item.Ellipsis ? 1 : 0;
      named += item.axes();
    }
    if (ellipses > 1) {
      throw new IllegalArgumentException("an index may hold only one ellipsis: " + items);
    }
    if (named > box.length) {
      throw new IllegalArgumentException(
          "the index %s names %d axes, but the tensor has shape %s"
              .formatted(items, named, Axes.format(tensor.shape())));
    }
    return box.length - named;
  }

  private void resolve(Item item, int axis, int viewAxis) {
    switch (item) {
      case Item.At(long position) -> {
        box[axis] = new Slice(Axes.index(position, tensor.extent(axis), axis), 1, 1);
        dropped.add(axis);
      }
      case Item.Range(long start, long stop, long step) ->
          box[axis] = Slice.resolve(start, stop, step, tensor.extent(axis));
      case Item.NewAxis() -> inserted.add(viewAxis);
      case Item.Ellipsis() -> {}
      case Item.Positions _ -> sources.add(new Picks.Source(nextOperand(), axis, viewAxis, 1));
      case Item.Mask(Value mask) -> {
        if (IntStream.range(0, mask.ndim())
            .anyMatch(a -> mask.extent(a) != tensor.extent(axis + a))) {
          throw new IllegalArgumentException(
              "a mask of shape %s does not fit shape %s from axis %d on"
                  .formatted(Axes.format(mask.shape()), Axes.format(tensor.shape()), axis));
        }
        if (mask.ndim() == 0) {
          inserted.add(viewAxis);
        }
        sources.add(new Picks.Source(nextOperand(), axis, viewAxis, Math.max(1, mask.ndim())));
      }
    }
  }

  /** NumPy's rule for where the picked axes go, in which integers count as index tensors. */
  private static boolean areAdjacent(List<Item> items) {
    int[] picking =
        IntStream.range(0, items.size())
            .filter(
                i ->
                    switch (items.get(i)) {
                      case Item.At _, Item.Positions _, Item.Mask _ -> true;
                      case Item.Range _, Item.NewAxis _, Item.Ellipsis _ -> false;
                    })
            .toArray();
    return picking[picking.length - 1] - picking[0] == picking.length - 1;
  }

  Slice[] box() {
    return box;
  }

  boolean hasPicks() {
    return !sources.isEmpty();
  }

  Picks picks() {
    return new Picks(sources, viewShape(), pickedAt);
  }

  /** Returns the result of all steps but the last. */
  Value view() {
    Value view = (takesAll() ? tensor : tensor.slice(box)).dropAxes(Lists.ints(dropped));
    for (int axis : inserted) {
      view = view.insertAxis(axis);
    }
    return view;
  }

  long[] viewShape() {
    List<Long> shape = new ArrayList<>();
    for (int axis = 0; axis < box.length; axis++) {
      if (!dropped.contains(axis)) {
        shape.add(box[axis].count());
      }
    }
    inserted.forEach(axis -> shape.add(axis, 1L));
    return Lists.longs(shape);
  }

  /** Gives a tensor of the view's shape the shape of the box. */
  Value toBox(Value view) {
    Value result = view.dropAxes(Lists.ints(inserted));
    for (int axis : dropped) {
      result = result.insertAxis(axis);
    }
    return result;
  }
}
