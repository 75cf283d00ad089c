package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the comma-separated items of an index. */
public sealed interface Item {

  static Item of(Value tensor) {
    if (tensor.dtype() == DType.BOOL) {
      return new Mask(tensor);
    }
    Require.integers(tensor, "an index tensor that is not a mask");
    return new Positions(tensor);
  }

  /** Returns the operands, and then the items' tensors, in the world that they have in common. */
  static List<Value> meeting(List<Item> items, Value... operands) {
    List<Value> all = new ArrayList<>(List.of(operands));
    for (Item item : items) {
      if (item instanceof Positions(Value positions)) {
        all.add(positions);
      } else if (item instanceof Mask(Value mask)) {
        all.add(mask);
      }
    }
    return Worlds.common(all);
  }

  /** Returns how many of the indexed tensor's axes the item stands for; none for an ellipsis. */
  default int axes() {
    return switch (this) {
      case At _, Range _, Positions _ -> 1;
      case Mask(Value mask) -> mask.ndim();
      case NewAxis _, Ellipsis _ -> 0;
    };
  }

  record At(long position) implements Item {
    @Override
    public String toString() {
      return Long.toString(position);
    }
  }

  /** A bound that was left out is the furthest long in its direction. */
  record Range(long start, long stop, long step) implements Item {
    public static Range of(@Nullable Long start, @Nullable Long stop, long step) {
      if (step == 0) {
        throw new IllegalArgumentException("a slice's step cannot be 0");
      }
      long first = step > 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
      return new Range(start == null ? first : start, stop == null ? ~first : stop, step);
    }

    @Override
    public String toString() {
      Range open = of(null, null, step);
      return (start == open.start ? "" : Long.toString(start))
          + (stop == open.stop ? ":" : ":" + stop)
          + (step == 1 ? "" : ":" + step);
    }
  }

  record NewAxis() implements Item {
    @Override
    public String toString() {
      return "None";
    }
  }

  record Ellipsis() implements Item {
    @Override
    public String toString() {
      return "...";
    }
  }

  record Positions(Value tensor) implements Item {}

  record Mask(Value tensor) implements Item {}
}
