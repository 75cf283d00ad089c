package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Registers.TILE_ROWS;
import static dev.tartan.array.internal.contract.Registers.TILE_ROW_BYTES;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link OrderedProduct} in the SIMD kernel's register tiles. A thread takes a block of the
 * output, and sums all of its terms into a buffer.
 */
final class OrderedTiles {
  /** A block's side, long enough that packing costs a few percent. */
  private static final int BLOCK = 576;

  /** The rows whose panel stays in the second-level cache. */
  private static final int NEAR_ROWS = 96;

  private static final long LEAST_WORK = 1 << 12;
  private static final long WORK_PER_THREAD = 1 << 20;

  private final Job outputs;
  private final List<Axis> summed;
  private final SimdKernel kernel;
  private final List<Axis> batch;
  private final List<Axis> rows;
  private final List<Axis> columns;
  private final int bytes;
  private final int tileColumns;
  private final int threads;
  private final long rowBlocks;
  private final long columnBlocks;
  private final int blockRows;
  private final int blockColumns;

  private OrderedTiles(Job outputs, List<Axis> summed, SimdKernel kernel) {
    this.outputs = outputs;
    this.summed = summed;
    this.kernel = kernel;
    Groups groups = Groups.of(outputs.axes());
    batch = groups.batch();
    rows = Nests.sorted(groups.m(), Role.A);
    columns = Nests.sorted(groups.n(), Role.B);
    bytes = outputs.dtype().byteSize();
    tileColumns = (int) TILE_ROW_BYTES / bytes;
    threads =
        Parallel.parts(
            (long) ((double) outputs.work() * (double) Nests.count(summed)), WORK_PER_THREAD);
    long m = Nests.count(rows);
    long n = Nests.count(columns);
    long down = Math.ceilDiv(m, BLOCK);
    long across = Math.ceilDiv(n, BLOCK);
    // A few blocks must go evenly among the threads.
    for (long all;
        (all = down * across * Nests.count(batch)) % threads != 0 && all < 8L * threads; ) {
      if (m / down >= n / across) {
        down++;
      } else {
        across++;
      }
    }
    blockRows = padded((int) Math.ceilDiv(m, down), TILE_ROWS);
    blockColumns = padded((int) Math.ceilDiv(n, across), tileColumns);
    rowBlocks = Math.ceilDiv(m, blockRows);
    columnBlocks = Math.ceilDiv(n, blockColumns);
  }

  /** Returns the engine for a plus-times job and its summed axes, or null if tiles do not pay. */
  static @Nullable OrderedTiles find(Job outputs, List<Axis> summed) {
    Groups groups = Groups.of(outputs.axes());
    long m = Nests.count(groups.m());
    long n = Nests.count(groups.n());
    SimdKernel kernel = Kernels.simd(outputs);
    if (kernel == null
        || TILE_ROW_BYTES < 4L * Double.BYTES
        || Math.min(m, n) < 3
        || (double) m * (double) n * (double) Nests.count(summed) < LEAST_WORK) {
      return null;
    }
    boolean narrow = n < m && n * outputs.dtype().byteSize() < TILE_ROW_BYTES;
    return narrow
        ? new OrderedTiles(outputs.swapped(), summed.stream().map(Axis::swapped).toList(), kernel)
        : new OrderedTiles(outputs, summed, kernel);
  }

  private static int padded(int count, int unit) {
    return Math.ceilDiv(count, unit) * unit;
  }

  void run() {
    long blocks = Nests.count(batch) * rowBlocks * columnBlocks;
    AtomicLong next = new AtomicLong();
    Parallel.tasks(
        (int) Math.min(threads, blocks),
        _ -> {
          OrderedSums sums = new OrderedSums(summed);
          long elements =
              (long) sums.depth() * (blockRows + blockColumns) + (long) blockRows * blockColumns;
          Strided scratch = Strided.empty(outputs.dtype(), elements);
          try {
            Worker worker = new Worker(sums, scratch.address());
            for (long block; (block = next.getAndIncrement()) < blocks; ) {
              worker.compute(block);
            }
          } finally {
            scratch.release();
          }
        });
  }

  /** Some rows or columns of the output, with their offsets in the operand that has them. */
  private static final class Side {
    final long[] inOperand;
    final long[] inOutput;
    int count;

    Side(int most) {
      inOperand = new long[most];
      inOutput = new long[most];
    }

    /** The last one is repeated to fill the tiles. */
    void select(List<Axis> axes, long block) {
      long first = block * inOperand.length;
      count = (int) Math.min(inOperand.length, Nests.count(axes) - first);
      Odometer at = new Odometer(axes, first);
      for (int i = 0; i < count; i++, at.advance()) {
        inOperand[i] = at.a() + at.b();
        inOutput[i] = at.c();
      }
      Arrays.fill(inOperand, count, inOperand.length, inOperand[count - 1]);
    }
  }

  private final class Worker {
    private final OrderedSums sums;
    private final Side down = new Side(blockRows);
    private final Side across = new Side(blockColumns);
    private final long[] bufferRows = new long[blockRows];
    private final long bPanel;
    private final long buffer;
    private final long aPanel;

    Worker(OrderedSums sums, long scratch) {
      this.sums = sums;
      bPanel = scratch;
      buffer = bPanel + (long) sums.depth() * blockColumns * bytes;
      aPanel = buffer + (long) blockRows * blockColumns * bytes;
      Arrays.setAll(bufferRows, row -> (long) row * blockColumns * bytes);
    }

    void compute(long block) {
      across.select(columns, block % columnBlocks);
      down.select(rows, block / columnBlocks % rowBlocks);
      Odometer at = new Odometer(batch, block / columnBlocks / rowBlocks);
      long out = outputs.c().address() + at.c();
      boolean add = outputs.add();
      if (add) {
        exchange(out, false);
      }
      do {
        Interruption.check();
        long a = outputs.a().address() + at.a() + sums.startInA();
        long b = outputs.b().address() + at.b() + sums.startInB();
        pack(
            b,
            across.inOperand,
            0,
            padded(across.count, tileColumns),
            sums.inB,
            tileColumns,
            bPanel);
        TileSteps steps =
            new TileSteps(sums.depth(), (long) TILE_ROWS * bytes, TILE_ROW_BYTES, add ? -1 : 0);
        for (int first = 0; first < down.count; first += NEAR_ROWS) {
          int end = Math.min(first + NEAR_ROWS, padded(down.count, TILE_ROWS));
          pack(a, down.inOperand, first, end, sums.inA, TILE_ROWS, aPanel);
          multiply(steps, first, end);
        }
        add = true;
      } while (sums.advance());
      exchange(out, true);
    }

    private void multiply(TileSteps steps, int first, int end) {
      long lineBytes = (long) steps.depth() * bytes;
      for (int j = 0; j < across.count; j += tileColumns) {
        long c = buffer + (long) j * bytes;
        for (int i = first; i < end; i += TILE_ROWS) {
          kernel.tile2(
              steps,
              aPanel + (i - first) * lineBytes,
              bPanel + j * lineBytes,
              bufferRows,
              i,
              c,
              c + Simd.VECTOR_BYTES);
        }
      }
    }

    /** Lays lines out in strips of a tile's width, each of which the kernel reads as one run. */
    private void pack(
        long source, long[] lines, int from, int to, long[] terms, int width, long panel) {
      int depth = sums.depth();
      // A few terms at a time, so that the source is read in runs whichever way it lies.
      int few = depth > 1 && Math.abs(terms[1] - terms[0]) > 2L * bytes ? 8 : depth;
      for (int first = 0; first < depth; first += few) {
        int end = Math.min(depth, first + few);
        for (int strip = from; strip < to; strip += width) {
          long target = panel + ((long) (strip - from) * depth + (long) first * width) * bytes;
          for (int line = 0; line < width; line += 4) {
            packFour(
                source,
                lines,
                strip + line,
                terms,
                first,
                end,
                target + (long) line * bytes,
                (long) width * bytes);
          }
        }
      }
    }

    private void packFour(
        long source,
        long[] lines,
        int line,
        long[] terms,
        int from,
        int to,
        long target,
        long step) {
      long line0 = source + lines[line];
      long line1 = source + lines[line + 1];
      long line2 = source + lines[line + 2];
      long line3 = source + lines[line + 3];
      int size = bytes;
      for (int k = from; k < to; k++, target += step) {
        long term = terms[k];
        copy(line0 + term, target, size);
        copy(line1 + term, target + size, size);
        copy(line2 + term, target + 2L * size, size);
        copy(line3 + term, target + 3L * size, size);
      }
    }

    private void exchange(long out, boolean toOutput) {
      for (int i = 0; i < down.count; i++) {
        long row = out + down.inOutput[i];
        long held = buffer + bufferRows[i];
        for (int j = 0; j < across.count; j++, held += bytes) {
          long element = row + across.inOutput[j];
          copy(toOutput ? held : element, toOutput ? element : held, bytes);
        }
      }
    }
  }

  private static void copy(long source, long target, int bytes) {
    if (bytes == Long.BYTES) {
      Raw.setLong(target, Raw.getLong(source));
    } else {
      Raw.setInt(target, Raw.getInt(source));
    }
  }
}
