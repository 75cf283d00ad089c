package dev.tartan.layout.internal;

import dev.tartan.layout.IndexRuns;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Intersects what one shard has with what another wants, along one axis of a copy.
 *
 * <p>Both are sets of the copy's step numbers k. Cyclic ones are periodic in k, so one common
 * period describes all the others, and the cost never follows the number of elements.
 */
public final class Overlap {
  private final Walk source;
  private final Walk target;
  private final List<Stretch> stretches = new ArrayList<>(1);

  private Overlap(Walk source, Walk target) {
    this.source = source;
    this.target = target;
  }

  /** The stretches that {@code copy} takes from the indices {@code has} to {@code wants}. */
  public static List<Stretch> of(IndexRuns has, IndexRuns wants, AxisCopy copy) {
    if (has.size() == 0 || wants.size() == 0) {
      return List.of();
    }
    Walk source = new Walk(has, copy.sourceStart(), copy.sourceStep());
    Walk target = new Walk(wants, copy.targetStart(), copy.targetStep());
    long from = Math.max(0, Math.max(source.begin(), target.begin()));
    long to = Math.min(copy.count(), Math.min(source.end(), target.end()));
    if (from >= to) {
      return List.of();
    }
    Overlap overlap = new Overlap(source, target);
    overlap.cover(from, to);
    return List.copyOf(overlap.stretches);
  }

  /** The number of indices that two shards of one axis have in common. */
  public static long count(IndexRuns a, IndexRuns b) {
    if (a.isContiguous()) {
      return b.countBelow(a.first() + a.size()) - b.countBelow(a.first());
    }
    return b.isContiguous() ? count(b, a) : size(of(a, b, AxisCopy.all(0, Long.MAX_VALUE)));
  }

  /** The number of indices in all the stretches. */
  public static long size(List<Stretch> stretches) {
    long size = 0;
    for (Stretch stretch : stretches) {
      size += stretch.size();
    }
    return size;
  }

  private void cover(long from, long to) {
    boolean sourceIsCoarser = source.period() > target.period();
    Walk coarse = sourceIsCoarser ? source : target;
    Walk fine = sourceIsCoarser ? target : source;
    long common = leastCommonMultiple(source.period(), target.period());
    boolean fewCoarseRuns = (to - from) / coarse.period() < common / fine.period() / 4;
    if (fine.period() == 1 || !fewCoarseRuns) {
      coverPeriodically(from, to, common);
      return;
    }
    // Inside one run of the coarser side, only the finer side's short period matters.
    for (long k = coarse.next(from, to); k < to; ) {
      long end = coarse.runEnd(k, to);
      long repeats = (end - k) / fine.period();
      if (repeats > 1) {
        addRuns(k, k + fine.period(), repeats);
        k += repeats * fine.period();
      }
      addRuns(k, end, 1);
      k = coarse.next(end, to);
    }
  }

  private void coverPeriodically(long from, long to, long period) {
    long start = Math.max(source.next(from, to), target.next(from, to));
    long repeats = (to - start) / period;
    if (period > 1 && repeats > 1) {
      addRuns(start, start + period, repeats);
      start += repeats * period;
    }
    addRuns(start, to, 1);
  }

  /** Adds the common runs in [from, to), each repeated at distances of {@code to - from}. */
  private void addRuns(long from, long to, long repeats) {
    for (long k = source.next(from, to); k < to; k = source.next(k, to)) {
      long wanted = target.next(k, to);
      if (wanted != k) {
        k = wanted;
        continue;
      }
      long end = Math.min(source.runEnd(k, to), target.runEnd(k, to));
      long again = repeats > 1 ? k + (to - from) : k;
      stretches.add(new Stretch(repeats, end - k, source.side(k, again), target.side(k, again)));
      k = end;
    }
  }

  private static long leastCommonMultiple(long a, long b) {
    long factor = a / gcd(a, b);
    return factor > Long.MAX_VALUE / b ? Long.MAX_VALUE : factor * b;
  }

  private static long gcd(long a, long b) {
    return a == 1 || b == 1 ? 1 : BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValue();
  }

  /** The steps k at which {@code start + k * step} is one of a shard's indices. */
  private record Walk(IndexRuns runs, long start, long step) {
    long begin() {
      return Math.ceilDiv((step > 0 ? runs.first() : last()) - start, step);
    }

    long end() {
      return Math.floorDiv((step > 0 ? last() : runs.first()) - start, step) + 1;
    }

    private long last() {
      return runs.global(runs.size() - 1);
    }

    long period() {
      return runs.isContiguous() ? 1 : runs.period() / gcd(runs.period(), step);
    }

    /** The first held step from k on, or {@code limit}. Steps lie between begin and end. */
    long next(long k, long limit) {
      long at = k;
      while (at < limit && !runs.isContiguous()) {
        long phase = phase(at);
        if (phase < runs.runLength()) {
          break;
        }
        long gap = step > 0 ? runs.period() - phase : phase - runs.runLength() + 1;
        at += Math.ceilDiv(gap, Math.abs(step));
        if (at - k >= period()) {
          return limit;
        }
      }
      return Math.min(at, limit);
    }

    /** The first step after the held step k that leaves its run, or {@code limit}. */
    long runEnd(long k, long limit) {
      if (period() == 1) {
        return limit;
      }
      long room = step > 0 ? runs.runLength() - 1 - phase(k) : phase(k);
      return Math.min(limit, k + room / Math.abs(step) + 1);
    }

    private long phase(long k) {
      return (start + k * step - runs.first()) % runs.period();
    }

    Stretch.Side side(long k, long again) {
      long local = runs.countBelow(start + k * step);
      // A step of whole periods stays held, but skips the other shards' indices on its way.
      long localStep =
          runs.isContiguous() || period() != 1 ? step : step / runs.period() * runs.runLength();
      return new Stretch.Side(local, runs.countBelow(start + again * step) - local, localStep);
    }
  }
}
