package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Applies a kernel to short arrays, for which the driver's set-up would outlast the loop. */
public final class ShortCall {
  private ShortCall() {}

  /**
   * Returns the results in a new array, or null unless one call of the loop gives them.
   *
   * @param y the second operand, or {@code x} again if there is only one
   */
  public static @Nullable Strided of(Kernel kernel, Strided x, Strided y) {
    Strided model = x.ndim() == 0 ? y : x;
    if (model.size() > Driver.TILE || !isReady(x, kernel) || !isReady(y, kernel)) {
      return null;
    }
    boolean repeats = x.ndim() != y.ndim() && (x.ndim() == 0 || y.ndim() == 0);
    if (repeats ? kernel.output() != kernel.input() : !x.layout().hasShapeOf(y.layout())) {
      return null;
    }
    int count = (int) model.size();
    Strided out = Strided.emptyLike(model, kernel.output());
    long target = out.address();
    long first = x.address();
    long second = y.address();
    if (repeats) {
      // The result holds the copies of the 0-d operand until it is written.
      int bytes = kernel.input().byteSize();
      TileCopy.run(x.ndim() == 0 ? first : second, 0, target, bytes, count, bytes);
      first = x.ndim() == 0 ? target : first;
      second = y.ndim() == 0 ? target : second;
    }
    try {
      kernel.loop().run(target, first, second, 0, count);
      return out;
    } finally {
      Reference.reachabilityFence(x);
      Reference.reachabilityFence(y);
    }
  }

  private static boolean isReady(Strided operand, Kernel kernel) {
    return operand.dtype() == kernel.input() && operand.isContiguous();
  }
}
