package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.COUNT;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/**
 * Transforms every line along one axis. The method depends on the shape alone, never on the number
 * of threads, so ranks that hold the same array get the same bits.
 */
final class AxisFft {
  /** Eight lines that are longer leave the second-level cache. */
  static final int LONGEST_IN_LANES = 1 << 13;

  /** The fewest elements whose transform is worth handing to a thread. */
  static final int GRAIN = 1 << 12;

  /** Shorter lines are quicker to transform beside empty lanes than to cut up. */
  private static final int SHORTEST_ALONE = 192;

  /** A thread may take so long a line for itself without delaying an interrupt. */
  private static final int LONGEST_FOR_ONE_THREAD = 1 << 18;

  private AxisFft() {}

  private static boolean inLanes(long complexLength, long lines) {
    return complexLength < SHORTEST_ALONE || (complexLength <= LONGEST_IN_LANES && lines > 2);
  }

  /**
   * Both arrays are floating-point and not empty, with the extents that {@code kind} names. They
   * are the same view, or do not overlap.
   */
  static void run(Kind kind, int length, Strided source, Strided target, int axis) {
    List<Axis> lines = lines(source, target, axis);
    try {
      if (inLanes(kind.complexLength(length), Nests.count(lines))) {
        inBatches(
            new Batch(kind, length), length, lines, Line.of(source, axis), Line.of(target, axis));
      } else {
        oneByOne(
            new LongLine(kind, length),
            length,
            lines,
            Line.of(source, axis),
            Line.of(target, axis));
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  /** Returns the loops from line to line. */
  static List<Axis> lines(Strided source, Strided target, int axis) {
    List<Axis> others = new ArrayList<>();
    for (int i = source.ndim() - 1; i >= 0; i--) {
      if (i != axis) {
        others.add(new Axis(source.extent(i), stride(source, i), 0, stride(target, i)));
      }
    }
    return Nests.sorted(Nests.merged(others), Role.C);
  }

  private static long stride(Strided array, int axis) {
    return array.stride(axis) * array.dtype().byteSize();
  }

  private static void inBatches(
      Batch batch, int length, List<Axis> lines, Line source, Line target) {
    long count = Nests.count(lines);
    Parallel.ranges(
        Math.ceilDiv(count, COUNT),
        Math.ceilDiv(GRAIN, length * COUNT),
        (from, to) -> {
          double[] data = batch.workspace();
          long[] sources = new long[COUNT];
          long[] targets = new long[COUNT];
          Odometer next = new Odometer(lines, from * COUNT);
          for (long first = from * COUNT; first < to * COUNT; first += COUNT) {
            for (int lane = 0; lane < COUNT; lane++) {
              sources[lane] = next.a();
              targets[lane] = next.c();
              if (first + lane + 1 < count) {
                next.advance();
              }
            }
            batch.run(source, sources, target, targets, data);
          }
        });
  }

  private static void oneByOne(
      LongLine line, int length, List<Axis> lines, Line source, Line target) {
    long count = Nests.count(lines);
    Parallel.RangeTask task =
        (from, to) -> {
          Odometer next = new Odometer(lines, from);
          for (long i = from; i < to; i++, next.advance()) {
            line.run(source.moved(next.a()), target.moved(next.c()));
          }
        };
    if (length <= LONGEST_FOR_ONE_THREAD && count >= 4L * Parallel.threads()) {
      Parallel.tasks(Math.toIntExact(count), i -> task.run(i, i + 1L));
    } else {
      task.run(0, count);
    }
  }
}
