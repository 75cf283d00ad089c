package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/** Runs a kernel over operands that are contiguous or 0-d, which needs no tiles and no set-up. */
final class FlatRun {
  private final Expression expression;
  private final long size;
  private final int bytes;

  /** A short run of copies of each 0-d operand, which all threads read again and again. */
  private @Nullable Buffer repeats;

  private FlatRun(Expression expression, long size) {
    this.expression = expression;
    this.size = size;
    bytes = expression.kernel().input().byteSize();
  }

  /** The caller keeps the arrays reachable. */
  static void evaluate(Expression expression, Strided out) {
    FlatRun run = new FlatRun(expression, out.size());
    try {
      run.into(out.address(), out.dtype().byteSize());
    } finally {
      if (run.repeats != null) {
        run.repeats.release();
      }
    }
  }

  private void into(long target, int outBytes) {
    Loop loop = expression.kernel().loop();
    long x = source(0);
    long y = source(1);
    long z = source(2);
    int length = repeats == null ? Driver.GRAIN : Driver.TILE;
    if (size <= length) {
      loop.run(target, x, y, z, (int) size);
      return;
    }
    long xStep = isRepeated(0) ? 0 : bytes;
    long yStep = isRepeated(1) ? 0 : bytes;
    long zStep = isRepeated(2) ? 0 : bytes;
    Parallel.ranges(
        Math.ceilDiv(size, length),
        Driver.GRAIN / length,
        (from, to) -> {
          for (long at = from * length; at < to * length; at += length) {
            int n = (int) Math.min(length, size - at);
            loop.run(target + at * outBytes, x + at * xStep, y + at * yStep, z + at * zStep, n);
          }
        });
  }

  private long source(int operand) {
    long address = expression.address(operand);
    if (!isRepeated(operand)) {
      return address;
    }
    int count = (int) Math.min(size, Driver.TILE);
    if (repeats == null) {
      repeats = Buffer.allocate((long) expression.operands().size() * count * bytes);
    }
    long copies = repeats.address() + (long) operand * count * bytes;
    TileCopy.run(address, 0, copies, bytes, count, bytes);
    return copies;
  }

  private boolean isRepeated(int operand) {
    return size > 1
        && operand < expression.operands().size()
        && expression.operands().get(operand).ndim() == 0;
  }
}
