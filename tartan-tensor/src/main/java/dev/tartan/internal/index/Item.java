package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import org.jspecify.annotations.Nullable;

/** One of the comma-separated items of an index. */
public sealed interface Item {

  static Item of(Tensor tensor) {
    if (tensor.dtype() == DType.BOOL) {
      return new Mask(tensor);
    }
    Operands.requireIntegers(tensor, "an index tensor that is not a mask");
    return new Positions(tensor);
  }

  /** Returns how many of the indexed tensor's axes the item stands for; none for an ellipsis. */
  default int axes() {
    return switch (this) {
      case At _, Range _, Positions _ -> 1;
      case Mask(Tensor mask) -> mask.ndim();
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

  record Positions(Tensor tensor) implements Item {}

  record Mask(Tensor tensor) implements Item {}
}
