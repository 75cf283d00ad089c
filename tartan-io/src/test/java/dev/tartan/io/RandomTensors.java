package dev.tartan.io;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Seeded tensors whose elements are arbitrary bits. Every rank draws the same. */
final class RandomTensors {
  private static final double[] SPECIAL = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1
  };

  private RandomTensors() {}

  static long[] shape(SplittableRandom random, int mostAxes) {
    return LongStream.generate(() -> random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(6))
        .limit(random.nextInt(mostAxes + 1))
        .toArray();
  }

  static Tensor tensor(
      World world, SplittableRandom random, DType dtype, long[] shape, boolean sparse) {
    Strided whole = Strided.zeros(dtype, shape);
    DType part = dtype.realType();
    Strided parts = whole.view(part, Strides.rowMajor(whole.byteSize() / part.byteSize()));
    for (long i = 0; i < parts.size(); i++) {
      if (!sparse || random.nextInt(3) == 0) {
        draw(random, parts, i);
      }
    }
    Tensor dense = world.of(whole);
    double fill =
        part.isFloating() ? SPECIAL[random.nextInt(SPECIAL.length - 2)] : random.nextInt(2);
    Tensor tensor = sparse ? dense.toSparse().withFill(fill) : dense;
    return tensor.redistribute(distribution(random.split(), world.size(), shape));
  }

  static Distribution distribution(SplittableRandom random, int ranks, long[] shape) {
    if (shape.length == 0) {
      return Distribution.replicated(ranks);
    }
    int axis = random.nextInt(shape.length);
    int across = ranks % 2 == 0 ? 2 : 1;
    Distribution whole = Distribution.replicated(Mesh.of("x", ranks / across, "y", across), shape);
    return switch (random.nextInt(5)) {
      case 0 -> whole;
      case 1 -> whole.withCyclic(axis, 1 + random.nextInt(3), "x");
      case 2 -> whole.withBlocks(axis, "x").withCyclic((axis + 1) % shape.length, 2, "y");
      default -> Distribution.split(ranks, axis, shape);
    };
  }

  private static void draw(SplittableRandom random, Strided parts, long i) {
    long bits = random.nextLong();
    if (!parts.dtype().isFloating()) {
      parts.setLong(parts.dtype() == DType.BOOL ? bits & 1 : bits, i);
      return;
    }
    double any =
        parts.dtype() == DType.FLOAT32
            ? Float.intBitsToFloat((int) bits)
            : Double.longBitsToDouble(bits);
    // Text keeps no payload of a NaN.
    boolean special = Double.isNaN(any) || random.nextInt(8) == 0;
    parts.setDouble(special ? SPECIAL[random.nextInt(SPECIAL.length)] : any, i);
  }
}
