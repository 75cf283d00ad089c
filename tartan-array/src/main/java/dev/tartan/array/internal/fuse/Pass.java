package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import java.util.ArrayList;
import java.util.List;

/**
 * One walk over the tiles of a grid, on this rank's threads. Where there are few groups, each is
 * cut into parts. Their number does not depend on the threads, and so neither does a result.
 */
final class Pass {
  /** The work, in steps on elements, that is worth a thread of its own. */
  private static final long GRAIN = 1 << 17;

  /** The most work in one task, between which an interrupt is noticed. */
  private static final long LONGEST_TASK = 1 << 24;

  /** With fewer groups than this, they are cut. */
  private static final int UNITS = 16;

  private final Grid grid;
  private final Tile tile;
  private final long work;
  private final int parts;

  /** The bytes of all the totals of one part. */
  private final long partBytes;

  Pass(Grid grid, Tile tile, long work) {
    this.grid = grid;
    this.tile = tile;
    this.work = work;
    long groupWork = work / grid.groups;
    long wanted =
        Math.max(Math.min(UNITS / grid.groups, groupWork / GRAIN), groupWork / LONGEST_TASK);
    parts = Math.clamp(Math.min(wanted, grid.tilesInGroup), 1, 1 << 20);
    long bytes = 0;
    for (Total total : tile.totals) {
      bytes += total.entryBytes();
    }
    partBytes = bytes;
  }

  long partialBytes() {
    return parts == 1 ? 0 : grid.groups * parts * partBytes;
  }

  List<Stage> stages() {
    List<Stage> stages = new ArrayList<>();
    for (TileStep step : tile.steps) {
      if (step instanceof Stage stage) {
        stages.add(stage);
      }
    }
    return stages;
  }

  void run(long[] addresses) {
    if (parts == 1) {
      share(addresses, 0);
      return;
    }
    try (Workspace partials = Workspace.acquire(0, partialBytes())) {
      share(addresses, partials.address);
      combine(addresses, partials.address);
    }
  }

  private void share(long[] addresses, long partials) {
    long units = grid.groups * parts;
    if (work < 2 * GRAIN) {
      compute(addresses, partials, 0, units);
      return;
    }
    long threads = Math.min(Parallel.threads(), work / GRAIN);
    long wanted = threads * Math.ceilDiv(work, threads * LONGEST_TASK);
    int tasks = Math.clamp(Math.min(units, wanted), 1, Integer.MAX_VALUE / 2);
    Parallel.tasks(
        tasks,
        task ->
            compute(
                addresses,
                partials,
                Parallel.boundary(units, tasks, task),
                Parallel.boundary(units, tasks, task + 1)));
  }

  private void compute(long[] addresses, long partials, long from, long to) {
    try (Workspace at = tile.acquire()) {
      for (long unit = from; unit < to; unit++) {
        long first = unit * grid.tilesInGroup;
        long count = grid.tilesInGroup;
        if (parts > 1) {
          int part = (int) (unit % parts);
          long skipped = Parallel.boundary(count, parts, part);
          first = unit / parts * count + skipped;
          count = Parallel.boundary(count, parts, part + 1) - skipped;
        }
        for (long done = 0; done < count; done++) {
          grid.moveTo(first + done, at);
          tile.run(addresses, done, at);
        }
        for (Total total : tile.totals) {
          long result = total.finish(count, at);
          if (parts == 1) {
            total.port().store(result, addresses, at);
          } else {
            Raw.copy(result, partials + unit * partBytes + total.partial(), total.entryBytes());
          }
        }
      }
    }
  }

  private void combine(long[] addresses, long partials) {
    try (Workspace at = tile.acquire()) {
      for (long group = 0; group < grid.groups; group++) {
        grid.moveTo(group * grid.tilesInGroup, at);
        for (Total total : tile.totals) {
          for (int part = 0; part < parts; part++) {
            total.add(partials + (group * parts + part) * partBytes + total.partial(), part, at);
          }
          total.port().store(total.finish(parts, at), addresses, at);
        }
      }
    }
  }
}
