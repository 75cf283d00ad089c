package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.List;

/** Copies one box of elements. Tables of offsets stand in for its loops, however many and short. */
interface Tile {
  void copy(long source, long target);

  /** A tile whose first axis is contiguous in both source and target. */
  static Tile runs(List<Axis> axes, long totalBytes) {
    List<Axis> rest = axes.subList(1, axes.size());
    long bytes = axes.getFirst().extent() * axes.getFirst().c();
    long[] from = Nests.offsets(rest, Role.A);
    long[] to = Nests.offsets(rest, Role.C);
    return LongRuns.suit(bytes, totalBytes)
        ? new LongRuns(bytes, from, to)
        : new Runs(bytes, from, to);
  }

  /** A tile of any strides. */
  static Tile elements(int bytes, List<Axis> axes) {
    return new Gather(bytes, Nests.offsets(axes, Role.A), Nests.offsets(axes, Role.C));
  }

  /** See {@link #runs}. */
  final class Runs implements Tile {
    private final long bytes;
    private final long[] from;
    private final long[] to;

    Runs(long bytes, long[] from, long[] to) {
      this.bytes = bytes;
      this.from = from;
      this.to = to;
    }

    @Override
    public void copy(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.copy(source + from[i], target + to[i], bytes);
      }
    }
  }

  /** See {@link #elements}. */
  final class Gather implements Tile {
    private final int bytes;
    private final long[] from;
    private final long[] to;

    Gather(int bytes, long[] from, long[] to) {
      this.bytes = bytes;
      this.from = from;
      this.to = to;
    }

    @Override
    public void copy(long source, long target) {
      switch (bytes) {
        case Byte.BYTES -> copyBytes(source, target);
        case Short.BYTES -> copyShorts(source, target);
        case Integer.BYTES -> copyInts(source, target);
        case Long.BYTES -> copyLongs(source, target);
        default -> copyLongPairs(source, target);
      }
    }

    private void copyBytes(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.setByte(target + to[i], Raw.getByte(source + from[i]));
      }
    }

    private void copyShorts(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.setShort(target + to[i], Raw.getShort(source + from[i]));
      }
    }

    private void copyInts(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.setInt(target + to[i], Raw.getInt(source + from[i]));
      }
    }

    private void copyLongs(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.setLong(target + to[i], Raw.getLong(source + from[i]));
      }
    }

    private void copyLongPairs(long source, long target) {
      for (int i = 0; i < from.length; i++) {
        Raw.setLong(target + to[i], Raw.getLong(source + from[i]));
        Raw.setLong(target + to[i] + Long.BYTES, Raw.getLong(source + from[i] + Long.BYTES));
      }
    }
  }
}
