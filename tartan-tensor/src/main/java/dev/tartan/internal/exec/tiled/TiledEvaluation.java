package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.BoundedCache;
import dev.tartan.plan.internal.tiled.Assignment;
import dev.tartan.plan.internal.tiled.TiledPlanner;
import dev.tartan.plan.internal.tiled.TiledProblem;
import dev.tartan.plan.internal.tiled.TiledProgram;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs the plan of an einsum with tiled factors. */
public final class TiledEvaluation {
  private static final BoundedCache<TiledProblem, Prepared> CACHE = new BoundedCache<>(256);

  private final RankWorld world;
  private final List<Value> factors;
  private final DType dtype;
  private final TiledProgram program;
  private final List<BatchRun> runs;

  /** A plan, with the batches of each rank that has run it. */
  private record Prepared(
      TiledProgram program, long peakBytes, Map<Integer, List<BatchRun>> byRank) {
    static Prepared of(TiledProblem problem) {
      TiledProgram program = TiledPlanner.plan(problem);
      return new Prepared(program, program.peakBytesPerRank(), new ConcurrentHashMap<>());
    }

    List<BatchRun> runs(int rank) {
      int bytes = program.problem().elementBytes();
      return byRank.computeIfAbsent(
          rank,
          _ ->
              program.steps().stream()
                  .map(step -> new BatchRun(step.assignment().batches(rank), bytes))
                  .toList());
    }
  }

  private TiledEvaluation(Prepared prepared, List<Value> factors, DType dtype) {
    this.world = (RankWorld) factors.getFirst().world();
    this.factors = factors;
    this.dtype = dtype;
    this.program = prepared.program;
    this.runs = prepared.runs(world.rank());
  }

  /** Not collective. */
  public static TiledProgram plan(TiledProblem problem) {
    return CACHE.get(problem, Prepared::of).program;
  }

  /** Returns the product, which is dense or tiled as its plan says. Collective. */
  public static Shard run(TiledProblem problem, List<Value> factors, DType dtype) {
    Prepared prepared = CACHE.get(problem, Prepared::of);
    ((RankWorld) factors.getFirst().world()).expectThroughout((double) prepared.peakBytes);
    return new TiledEvaluation(prepared, factors, dtype).run();
  }

  private Shard run() {
    TiledShard product = term(program.terms().size() - 1);
    if (program.steps().isEmpty()) {
      product =
          product.transposed(
              program.equation().output().stream()
                  .map(program.equation().input(0)::indexOf)
                  .toArray());
    }
    return program.endsDense()
        ? Retiling.toDense(product).movedTo(program.distribution())
        : product;
  }

  private TiledShard term(int number) {
    if (number >= factors.size()) {
      return Temporaries.freed(() -> step(number - factors.size()));
    }
    TiledShard factor = Retiling.to(factors.get(number), program.terms().get(number).tiling());
    return factor.dtype() == dtype
        ? factor
        : new TiledShard(world, factor.tiling(), factor.flat().astype(dtype));
  }

  private TiledShard step(int index) {
    TiledProgram.Step step = program.steps().get(index);
    Assignment work = step.assignment();
    TiledShard a = term(step.left());
    TiledShard b = step.right() < 0 ? one() : term(step.right());
    TileSet left = TileSet.fetched(a, work.leftTiles());
    TileSet right = TileSet.fetched(b, work.rightTiles());
    TiledShard result =
        work.splitsSums()
            ? TiledShard.zeros(world, work.result(), dtype)
            : TiledShard.empty(world, work.result(), dtype);
    TileSet sums = new TileSet(result);
    for (int tile : work.partialSums(world.rank())) {
      sums.put(tile, Strided.empty(dtype, result.structure().shape(tile)));
    }
    runs.get(index).run(left, right, sums, dtype);
    if (work.splitsSums()) {
      addUp(work, sums);
    }
    return result.imposeSymmetry();
  }

  /** Every rank has a number one of its own. */
  private TiledShard one() {
    Tiling here = new Tiling(Structure.full(List.of()), world.size(), new int[] {world.rank()});
    return new TiledShard(world, here, Strided.scalar(dtype, 1L).reshape(1));
  }

  private void addUp(Assignment work, TileSet sums) {
    Shipment shipment = new Shipment(world);
    for (int rank = 0; rank < world.size(); rank++) {
      for (int tile : work.partialSums(rank)) {
        shipment.book(
            rank,
            work.result().owner(tile),
            work.result().structure().shape(tile),
            out -> out.copyFrom(sums.tile(tile)),
            in -> Ufunc.applyInto(sums.tile(tile), Op.ADD, sums.tile(tile), in));
      }
    }
    shipment.run(dtype, true);
  }
}
