package dev.tartan.array.internal.copy;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;

/**
 * Makes a contiguous array exactly symmetric, in place. Of the elements that a group of
 * transpositions takes to each other, the last one in row-major order decides the rest.
 */
public final class Reflections {
  private static final int REAL = 1;
  private static final int IMAGINARY = 2;

  /** The array should equal its transpose by this order, perhaps negated and conjugated. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Reflection(int[] order, boolean negates, boolean conjugates) {}

  private final Strided array;
  private final DType part;

  /** By axis and reflection, how far an element's image moves with a step of the element. */
  private final long[][] steps;

  /** By reflection, the parts whose signs change. */
  private final int[] flips;

  private Reflections(Strided array, List<Reflection> group) {
    this.array = array;
    this.part = array.dtype().realType();
    this.steps = new long[array.ndim()][group.size()];
    this.flips = new int[group.size()];
    for (int i = 0; i < flips.length; i++) {
      Reflection each = group.get(i);
      flips[i] = (each.negates ? REAL : 0) | (each.negates != each.conjugates ? IMAGINARY : 0);
      for (int axis = 0; axis < array.ndim(); axis++) {
        steps[each.order[axis]][i] = array.stride(axis) * array.dtype().byteSize();
      }
    }
  }

  /** The group lists the identity first. */
  public static void impose(Strided array, List<Reflection> group) {
    try {
      long[] images = new long[group.size()];
      Arrays.fill(images, array.address());
      new Reflections(array, group).along(0, images);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  private void along(int axis, long[] images) {
    long extent = array.extent(axis);
    long[] step = steps[axis];
    for (long index = 0; index < extent; index++) {
      if (axis == steps.length - 1) {
        settle(images);
      } else {
        along(axis + 1, images);
      }
      for (int i = 0; i < images.length; i++) {
        images[i] += step[i];
      }
    }
    for (int i = 0; i < images.length; i++) {
      images[i] -= extent * step[i];
    }
  }

  private void settle(long[] images) {
    int last = 0;
    // A part that is its own negative is zero.
    int zero = 0;
    for (int i = 1; i < images.length; i++) {
      last = images[i] > images[last] ? i : last;
      zero |= images[i] == images[0] ? flips[i] : 0;
    }
    if (last != 0 || zero != 0) {
      write(images[0], images[last], sign(zero, flips[last], REAL));
      if (array.dtype() != part) {
        int next = part.byteSize();
        write(images[0] + next, images[last] + next, sign(zero, flips[last], IMAGINARY));
      }
    }
  }

  private static int sign(int zero, int flipped, int which) {
    return (zero & which) != 0 ? 0 : (flipped & which) != 0 ? -1 : 1;
  }

  private void write(long target, long source, int sign) {
    if (part == DType.FLOAT64) {
      Raw.setDouble(target, sign == 0 ? 0 : sign * Raw.getDouble(source));
    } else if (part == DType.FLOAT32) {
      Raw.setFloat(target, sign == 0 ? 0 : sign * Raw.getFloat(source));
    } else {
      Elements.setLong(part, target, sign * Elements.getLong(part, source));
    }
  }
}
