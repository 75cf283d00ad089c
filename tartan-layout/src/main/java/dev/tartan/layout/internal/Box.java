package dev.tartan.layout.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One stretch for each axis: a part of a {@link Piece} that is a strided view on both sides. */
public record Box(List<Stretch> axes) {
  /** Enough indices of a second fast axis to use whole cache lines of any element type. */
  private static final long FAST_AXIS_INDICES = 64;

  /** Every choice of one stretch for each axis, in row-major order. */
  public static Stream<Box> product(List<List<Stretch>> choices) {
    long count = 1;
    for (List<Stretch> axis : choices) {
      count = Math.multiplyExact(count, axis.size());
    }
    return LongStream.range(0, count).mapToObj(number -> choose(choices, number));
  }

  private static Box choose(List<List<Stretch>> choices, long number) {
    Stretch[] chosen = new Stretch[choices.size()];
    long rest = number;
    for (int axis = chosen.length - 1; axis >= 0; axis--) {
      chosen[axis] = choices.get(axis).get((int) (rest % choices.get(axis).size()));
      rest /= choices.get(axis).size();
    }
    return new Box(Arrays.asList(chosen));
  }

  /** The number of elements. */
  public long size() {
    long size = 1;
    for (Stretch stretch : axes) {
      size *= stretch.size();
    }
    return size;
  }

  /**
   * Cuts this box into boxes of at most {@code limit} elements. They are whole along the last axes
   * as far as possible, and not thin along {@code fastAxis}, where the source is densest.
   */
  public Stream<Box> cut(long limit, int fastAxis) {
    if (size() <= limit) {
      return Stream.of(this);
    }
    long reserved = Math.min(Math.min(FAST_AXIS_INDICES, limit), axes.get(fastAxis).length());
    long room = limit / reserved;
    List<List<Stretch>> parts = new ArrayList<>();
    for (int axis = axes.size() - 1; axis >= 0; axis--) {
      Stretch stretch = axes.get(axis);
      room *= axis == fastAxis ? reserved : 1;
      long length = Math.min(stretch.length(), room);
      long repeats = Math.min(stretch.repeats(), room / length);
      room /= length * repeats;
      parts.addFirst(stretch.cut(repeats, length));
    }
    return product(parts);
  }
}
