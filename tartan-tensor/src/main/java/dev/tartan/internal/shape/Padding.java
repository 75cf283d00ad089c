package dev.tartan.internal.shape;

import dev.tartan.Shapes.PadMode;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.create.Import;
import dev.tartan.internal.index.Taking;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/** Puts a border round a tensor. */
public final class Padding {
  private final DenseTensor tensor;
  private final Slice[] inside;
  private final Distribution padded;

  private Padding(DenseTensor tensor, long[] before, long[] after) {
    this.tensor = tensor;
    this.inside = new Slice[tensor.ndim()];
    Distribution grown = tensor.distribution();
    for (int axis = 0; axis < inside.length; axis++) {
      inside[axis] = new Slice(before[axis], 1, tensor.extent(axis));
      long extent = Math.addExact(tensor.extent(axis), Math.addExact(before[axis], after[axis]));
      grown = extent == tensor.extent(axis) ? grown : Distributions.reblock(grown, axis, extent);
    }
    this.padded = grown;
  }

  public static Padding of(Tensor tensor, long[] before, long[] after) {
    return new Padding(
        DenseTensor.require(tensor, "pad"), widths(before, tensor), widths(after, tensor));
  }

  private static long[] widths(long[] given, Tensor tensor) {
    if ((given.length != 1 && given.length != tensor.ndim())
        || Arrays.stream(given).anyMatch(w -> w < 0)) {
      throw new IllegalArgumentException(
          "pad needs one width of at least 0, or one for each axis of shape %s, but got %s"
              .formatted(Axes.format(tensor.shape()), Arrays.toString(given)));
    }
    long[] widths = new long[tensor.ndim()];
    Arrays.setAll(widths, axis -> given[axis % given.length]);
    return widths;
  }

  public DenseTensor with(Strided value) {
    DenseTensor result = Factory.distributed(tensor.world(), padded).filled(value, padded.shape());
    Slicing.write(tensor, result, inside);
    return result;
  }

  /**
   * Fills the borders axis by axis, each from all that is filled so far, which makes the corners.
   */
  public DenseTensor with(PadMode mode) {
    for (int axis = 0; axis < inside.length; axis++) {
      if (tensor.extent(axis) == 0 && padded.extent(axis) > 0) {
        throw new IllegalArgumentException(
            "the empty axis " + axis + " can be padded only by a value");
      }
    }
    return Temporaries.freed(
        () -> {
          DenseTensor result =
              Factory.distributed(tensor.world(), padded).allocate(tensor.dtype(), padded.shape());
          Slicing.write(tensor, result, inside);
          Slice[] filled = inside.clone();
          for (int axis = 0; axis < filled.length; axis++) {
            long end = inside[axis].start() + inside[axis].count();
            border(result, filled, axis, new Slice(0, 1, inside[axis].start()), mode);
            border(result, filled, axis, new Slice(end, 1, padded.extent(axis) - end), mode);
            filled[axis] = new Slice(0, 1, padded.extent(axis));
          }
          return result;
        });
  }

  private void border(DenseTensor result, Slice[] filled, int axis, Slice border, PadMode mode) {
    if (border.count() == 0) {
      return;
    }
    long shift = border.start() - inside[axis].start();
    long extent = inside[axis].count();
    DenseTensor values = Slicing.dense(result, filled);
    // The positions must lie on the mesh of the values that they fetch.
    Distribution listed = Distribution.replicated(padded.mesh(), border.count());
    if (Splits.isPlain(values.distribution(), axis)) {
      listed = listed.withBlocks(0, padded.mesh().names().getFirst());
    }
    DenseTensor sources =
        Import.longs(
            Factory.distributed(tensor.world(), listed),
            index -> source(mode, index[0] + shift, extent),
            new long[] {border.count()});
    Slice[] box = filled.clone();
    box[axis] = border;
    Slicing.write(Taking.along(values, sources, axis), result, box);
  }

  /** Returns the index whose value stands at {@code index}, which is outside the axis. */
  private static long source(PadMode mode, long index, long extent) {
    return switch (mode) {
      case EDGE -> Math.clamp(index, 0, extent - 1);
      case WRAP -> Math.floorMod(index, extent);
      case REFLECT -> {
        long phase = Math.floorMod(index, Math.max(1, 2 * extent - 2));
        yield Math.min(phase, 2 * extent - 2 - phase);
      }
      case SYMMETRIC -> {
        long phase = Math.floorMod(index, 2 * extent);
        yield Math.min(phase, 2 * extent - 1 - phase);
      }
    };
  }
}
