package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.TileCursor;
import dev.tartan.array.internal.elementwise.Tiling;
import java.lang.ref.Reference;

/** Finds the first true value in row-major order of the reduced axes. */
final class FirstMatch implements Accumulation {
  /** The position given where no value is true. */
  static final long NONE = Long.MAX_VALUE;

  private FirstMatch() {}

  /** Returns the positions in the whole, for axes in ascending order, which stay with extent 1. */
  static Strided find(Expression matches, int[] axes, Peers peers) {
    Strided positions = ReduceDriver.reduce(matches, new FirstMatch(), axes).select(-1, 0);
    long[] shape = matches.shape();
    boolean whole = true;
    for (int axis : axes) {
      whole &= shape[axis] == peers.extent(axis);
    }
    try {
      for (long i = 0; !whole && i < positions.size(); i++) {
        long address = positions.address() + i * Long.BYTES;
        Raw.setLong(address, inWhole(Raw.getLong(address), shape, axes, peers));
      }
    } finally {
      Reference.reachabilityFence(positions);
    }
    return peers.combine(Op.MINIMUM, positions);
  }

  private static long inWhole(long position, long[] shape, int[] axes, Peers peers) {
    if (position == NONE) {
      return NONE;
    }
    long global = 0;
    long step = 1;
    for (int i = axes.length - 1; i >= 0; i--) {
      global += peers.globalIndex(axes[i], position % shape[axes[i]]) * step;
      position /= shape[axes[i]];
      step *= peers.extent(axes[i]);
    }
    return global;
  }

  @Override
  public DType input() {
    return DType.BOOL;
  }

  @Override
  public Strided emptyState() {
    return Strided.scalar(DType.INT64, NONE).insertAxis(0);
  }

  @Override
  public int preferredRows() {
    return 8;
  }

  @Override
  public Accumulator open(Tiling tiling, Scratch scratch) {
    return new Search(tiling, scratch);
  }

  @Override
  public Strided merge(Strided parts) {
    return Folds.fold(Op.MINIMUM, parts, 0);
  }

  private static final class Search implements Accumulator {
    private final int positionArray;
    private final long positionStep;
    private final long found;
    private boolean started;

    Search(Tiling tiling, Scratch scratch) {
      positionArray = tiling.rows().arrays() - 1;
      positionStep = tiling.rows().step(positionArray);
      found = scratch.take((long) tiling.columns().chunk() * Long.BYTES);
    }

    @Override
    public void add(TileCursor tile) {
      int columns = tile.columns();
      for (long column = 0; !started && column < columns; column++) {
        Raw.setLong(found + column * Long.BYTES, NONE);
      }
      started = true;
      long start = tile.offset(positionArray);
      if (columns == 1 && Raw.getLong(found) < start) {
        return;
      }
      // The values were computed, so they are packed.
      long values = tile.read();
      int count = tile.rows() * columns;
      for (int i = nextTrue(values, 0, count); i < count; i = nextTrue(values, i + 1, count)) {
        long state = found + (long) (i % columns) * Long.BYTES;
        Raw.setLong(state, Math.min(Raw.getLong(state), start + i / columns * positionStep));
        if (columns == 1) {
          return;
        }
      }
    }

    private static int nextTrue(long values, int from, int count) {
      int i = from;
      while (i + Long.BYTES <= count && Raw.getLong(values + i) == 0) {
        i += Long.BYTES;
      }
      while (i < count && Raw.getByte(values + i) == 0) {
        i++;
      }
      return i;
    }

    @Override
    public long finish(int columns) {
      started = false;
      return found;
    }
  }
}
