package dev.tartan.array.internal.reduce;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;

/** Those who hold the rest of the reduced axes, when an array is one part of a larger whole. */
public interface Peers {
  /** Returns the length of an axis of the whole. */
  long extent(int axis);

  /** Returns the index in the whole of an index of this part. It ascends with {@code local}. */
  long globalIndex(int axis, long local);

  /** Combines everyone's partial results element by element. It may overwrite {@code partial}. */
  Strided combine(Op op, Strided partial);

  /** Returns the peers of an array that is itself the whole. */
  static Peers none(long... shape) {
    return new Peers() {
      @Override
      public long extent(int axis) {
        return shape[axis];
      }

      @Override
      public long globalIndex(int axis, long local) {
        return local;
      }

      @Override
      public Strided combine(Op op, Strided partial) {
        return partial;
      }
    };
  }
}
