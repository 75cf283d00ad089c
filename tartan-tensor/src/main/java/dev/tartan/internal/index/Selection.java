package dev.tartan.internal.index;

import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.move.Worlds;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.shape.UnitAxes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An index resolved against a tensor, as steps: slice a box, drop the axes that integers name,
 * insert new axes, and last pick by the index tensors, if there are any.
 */
public final class Selection {
  private final Tensor tensor;
  private final Slice[] box;
  private final List<Integer> dropped = new ArrayList<>();
  private final List<Integer> inserted = new ArrayList<>();
  private final List<Picks.Source> sources = new ArrayList<>();
  private int pickedAt;

  private Selection(Tensor tensor, List<Item> items) {
    this.tensor = tensor;
    this.box = Slicing.all(tensor.shape());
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

  public static Selection of(Tensor tensor, Index index) {
    Subscript subscript = (Subscript) index;
    return new Selection(subscript.host(tensor).getFirst(), subscript.items());
  }

  private int spareAxes(List<Item> items) {
    if (items.stream().filter(item -> item instanceof Item.Ellipsis).count() > 1) {
      throw new IllegalArgumentException("an index may hold only one ellipsis: " + items);
    }
    int named = items.stream().mapToInt(Item::axes).sum();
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
      case Item.Positions(Tensor positions) ->
          sources.add(new Picks.Source(beside(positions), axis, viewAxis, 1));
      case Item.Mask(Tensor mask) -> {
        if (IntStream.range(0, mask.ndim())
            .anyMatch(a -> mask.extent(a) != tensor.extent(axis + a))) {
          throw new IllegalArgumentException(
              "a mask of shape %s does not fit shape %s from axis %d on"
                  .formatted(Axes.format(mask.shape()), Axes.format(tensor.shape()), axis));
        }
        if (mask.ndim() == 0) {
          inserted.add(viewAxis);
        }
        sources.add(new Picks.Source(beside(mask), axis, viewAxis, Math.max(1, mask.ndim())));
      }
    }
  }

  private DenseTensor beside(Tensor operand) {
    return Export.dense(Worlds.common(List.of(tensor, operand)).getLast());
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

  public Tensor read() {
    if (tensor.isSparse()) {
      return steps();
    }
    return Temporaries.freed(() -> (DenseTensor) steps());
  }

  private Tensor steps() {
    return hasPicks() ? picks().read(view()) : view();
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
  Tensor view() {
    Tensor view = UnitAxes.drop(Slicing.of(tensor, box), toArray(dropped));
    for (int axis : inserted) {
      view = UnitAxes.insert(view, axis);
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
    return shape.stream().mapToLong(Long::longValue).toArray();
  }

  /** Gives a tensor of the view's shape the shape of the box. */
  DenseTensor toBox(DenseTensor view) {
    Tensor result = UnitAxes.drop(view, toArray(inserted));
    for (int axis : dropped) {
      result = UnitAxes.insert(result, axis);
    }
    return (DenseTensor) result;
  }

  private static int[] toArray(List<Integer> axes) {
    return axes.stream().mapToInt(Integer::intValue).toArray();
  }
}
