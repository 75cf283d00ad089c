package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Warmup;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs a scalar twin in place of each loop of a SIMD kernel, until that loop is compiled. */
final class GatedKernel implements SimdKernel {
  /** The multiplications, or elements stored, that are worth a compilation. */
  private static final long THRESHOLD = 1 << 20;

  private final Twin twin;
  private final Supplier<SimdKernel> loader;
  private final int elementBytes;
  private final int tileCells;

  /** The twin until a gate's preparation has loaded the kernel, which it does before it opens. */
  private SimdKernel vectors;

  private final Warmup narrowTiles = gate(Exercises::narrowTile);
  private final Warmup wideTiles = gate(Exercises::wideTile);
  private final Warmup stores = gate(Exercises::stores);
  private final Warmup dotsOfRuns = gate(on -> on.dots(true));
  private final Warmup dotsByElements = gate(on -> on.dots(false));
  private final Warmup axpysOfRuns = gate(on -> on.axpys(true));
  private final Warmup axpysByElements = gate(on -> on.axpys(false));

  GatedKernel(Twin twin, Supplier<SimdKernel> loader, int elementBytes) {
    this.twin = twin;
    this.loader = loader;
    this.elementBytes = elementBytes;
    this.vectors = twin;
    tileCells = (int) (Registers.TILE_ROWS * Registers.TILE_ROW_BYTES / elementBytes);
  }

  private Warmup gate(Consumer<Exercises> exercise) {
    return new Warmup(
        THRESHOLD,
        () -> {
          vectors = loader.get();
          Exercises exercises = new Exercises(vectors, elementBytes);
          return () -> exercise.accept(exercises);
        });
  }

  private SimdKernel choose(Warmup gate, long work) {
    return gate.ready(work) ? vectors : twin;
  }

  @Override
  public void tile1(TileSteps steps, long a, long b, long[] rows, int i, long c0) {
    choose(narrowTiles, (long) steps.depth() * tileCells / 2).tile1(steps, a, b, rows, i, c0);
  }

  @Override
  public void tile2(TileSteps steps, long a, long b, long[] rows, int i, long c0, long c1) {
    choose(wideTiles, (long) steps.depth() * tileCells).tile2(steps, a, b, rows, i, c0, c1);
  }

  boolean tilesAreExact(long block, int rows, long rowBytes, int columns) {
    return twin.tilesAreExact(block, rows, rowBytes, columns);
  }

  @Override
  public void store(long tile, long c, long[] rows, int from, int to, int columns, boolean add) {
    choose(stores, (long) (to - from) * columns).store(tile, c, rows, from, to, columns, add);
  }

  boolean streams() {
    return twin.streams();
  }

  @Override
  public void dots(long a, long b, long c, OffsetTables box, int run, boolean bMoves, boolean add) {
    choose(bMoves ? dotsOfRuns : dotsByElements, work(box, run))
        .dots(a, b, c, box, run, bMoves, add);
  }

  @Override
  public void axpys(
      long a, long b, long c, OffsetTables box, int run, boolean bMoves, boolean add) {
    choose(bMoves ? axpysOfRuns : axpysByElements, work(box, run))
        .axpys(a, b, c, box, run, bMoves, add);
  }

  private static long work(OffsetTables box, int run) {
    return (long) box.outC.length * box.sumA.length * run;
  }
}
