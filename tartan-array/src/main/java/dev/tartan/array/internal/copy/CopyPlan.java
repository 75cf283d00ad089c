package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A strided copy cut into tiles, each of which touches long stretches of both source and target. It
 * depends on the strides alone, so it can run at many addresses.
 */
public final class CopyPlan {
  private static final long BYTES_PER_THREAD = 1 << 17;
  private static final int WIDEST_ELEMENT = 16;

  /** Stretches shorter than this are moved element by element. */
  private static final int SHORTEST_RUN = 48;

  private static final long LONGEST_RUN = 1 << 23;
  private static final long RUN_TILE_BYTES = 1 << 15;
  private static final int GATHER_TILE_ELEMENTS = 1024;

  /** Up to this size, a target is in cache soon enough. */
  private static final long CACHED_BYTES = 1 << 20;

  /** Which array is in cache, so that it may be visited a cache line at a time. */
  public enum Cached {
    SOURCE,
    TARGET,
    NEITHER
  }

  /** Equal tiles, and the loops from one to the next. */
  private record Sweep(Tile tile, long tileBytes, List<Axis> outer, Axis origin) {
    void run(long source, long target, long firstTile, long endTile) {
      Odometer tiles = new Odometer(outer, firstTile);
      for (long i = firstTile; i < endTile; i++, tiles.advance()) {
        tile.copy(source + origin.a() + tiles.a(), target + origin.c() + tiles.c());
      }
    }
  }

  private final List<Sweep> sweeps = new ArrayList<>();

  private CopyPlan() {}

  /** Plans a copy from {@code a} to {@code c} over axes that are not empty. */
  public static CopyPlan of(int elementBytes, List<Axis> nest) {
    boolean small = Nests.count(nest) <= CACHED_BYTES / elementBytes;
    return of(elementBytes, nest, small ? Cached.TARGET : Cached.NEITHER);
  }

  /** The same for a caller that knows where the arrays are. */
  public static CopyPlan of(int elementBytes, List<Axis> nest, Cached cached) {
    List<Axis> axes = Nests.sorted(Nests.merged(nest), Role.C);
    long run = elementBytes;
    if (!axes.isEmpty() && axes.getFirst().a() == run && axes.getFirst().c() == run) {
      run *= axes.getFirst().extent();
    }
    CopyPlan plan = new CopyPlan();
    if (run >= SHORTEST_RUN) {
      plan.addRuns(elementBytes, axes);
    } else if (run > elementBytes && run <= WIDEST_ELEMENT && Long.bitCount(run) == 1) {
      return of((int) run, axes.subList(1, axes.size()), cached);
    } else if (!plan.addTransposes(elementBytes, axes, cached)) {
      for (Box.Piece piece : new Box(axes).grow(GATHER_TILE_ELEMENTS, 1, 1, 1).pieces()) {
        plan.add(Tile.elements(elementBytes, piece.inner()), elementBytes, piece);
      }
    }
    return plan;
  }

  private void addRuns(int elementBytes, List<Axis> axes) {
    long bytes = Nests.count(axes) * elementBytes;
    long share = Math.ceilDiv(bytes, Parallel.parts(bytes, BYTES_PER_THREAD));
    Box box = new Box(axes).set(0, Math.ceilDiv(Math.min(share, LONGEST_RUN), elementBytes));
    for (Box.Piece piece : box.grow(RUN_TILE_BYTES / elementBytes, 1, 1, 1).pieces()) {
      add(Tile.runs(piece.inner(), bytes), elementBytes, piece);
    }
  }

  private boolean addTransposes(int elementBytes, List<Axis> axes, Cached cached) {
    Transposition transposition = Transposition.find(elementBytes, axes, cached);
    if (transposition == null) {
      return false;
    }
    for (Box.Piece piece : transposition.pieces()) {
      add(transposition.tile(piece.inner()), elementBytes, piece);
    }
    return true;
  }

  private void add(Tile tile, int elementBytes, Box.Piece piece) {
    List<Axis> outer = new ArrayList<>(piece.outer());
    outer.sort(Comparator.comparingLong(Axis::shortestStride));
    sweeps.add(new Sweep(tile, Nests.count(piece.inner()) * elementBytes, outer, piece.origin()));
  }

  /** Copies, on this rank's threads. The caller keeps both arrays alive. */
  public void run(long source, long target) {
    for (Sweep sweep : sweeps) {
      Parallel.ranges(
          Nests.count(sweep.outer),
          Math.ceilDiv(BYTES_PER_THREAD, sweep.tileBytes),
          (from, to) -> sweep.run(source, target, from, to));
    }
  }

  /** Copies on the calling thread alone. */
  public void runHere(long source, long target) {
    for (Sweep sweep : sweeps) {
      sweep.run(source, target, 0, Nests.count(sweep.outer));
    }
  }
}
