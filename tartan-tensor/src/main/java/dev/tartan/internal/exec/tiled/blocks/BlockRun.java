package dev.tartan.internal.exec.tiled.blocks;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.tiled.Retiling;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.DiagonalBlocks;
import dev.tartan.layout.internal.tiles.DiagonalBlocks.Blocked;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.linalg.internal.Routine;
import dev.tartan.linalg.internal.Stack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Brings each block of a matrix to one rank, factors it there, and builds tensors of the results.
 */
final class BlockRun {
  /** Below so much work, waking other threads does not pay. */
  private static final double LEAST_SHARED_COST = 50_000;

  private final RankWorld world;
  private final DiagonalBlocks blocks;
  private final DType dtype;
  private final int[] owners;
  private final Map<Integer, List<Strided>> results = new HashMap<>();

  /** What is done to a block: a routine, and its operands. */
  record Task(Routine routine, List<Strided> operands) {}

  /** Makes the task of a block, given its part of each matrix. */
  interface Planner {
    Task task(int block, List<Strided> matrices);
  }

  /** One of a block's singular values or eigenvalues. */
  record Found(int block, int index, double value) {}

  BlockRun(RankWorld world, DiagonalBlocks blocks, DType dtype) {
    this.world = world;
    this.blocks = blocks;
    this.dtype = dtype;
    this.owners = blocks.owners(world.size());
  }

  /** Factors the blocks for which {@code width}, the number of vectors, is not zero. Collective. */
  void factor(List<Value> matrices, IntUnaryOperator width, Planner planner) {
    Blocked diagonal = blocks.matrix();
    Tiling tiling = tiling(diagonal);
    List<TiledShard> moved =
        matrices.stream().map(each -> Retiling.to((TiledShard) each, tiling)).toList();
    List<Integer> mine =
        blocks.byCost().stream()
            .filter(block -> owners[block] == world.rank() && width.applyAsInt(block) > 0)
            .toList();
    world.fallible(
        () -> {
          List<Task> tasks = new ArrayList<>();
          for (int block : mine) {
            int tile = Collections.binarySearch(diagonal.blocks(), block);
            List<Strided> parts =
                tile < 0
                    ? List.of(Strided.empty(dtype, blocks.rows(block), 0))
                    : moved.stream().map(each -> each.tile(tile)).toList();
            tasks.add(planner.task(block, parts));
            results.put(block, allocate(tasks.getLast()));
          }
          run(mine, tasks);
        });
  }

  /** Returns the first result of every block, on all ranks. Collective. */
  List<Found> values(IntUnaryOperator width) {
    int[] starts = new int[blocks.count() + 1];
    for (int block = 0; block < blocks.count(); block++) {
      starts[block + 1] = starts[block] + width.applyAsInt(block);
    }
    double[] mine = new double[starts[blocks.count()]];
    results.forEach(
        (block, arrays) -> {
          double[] values = arrays.getFirst().toDoubleArray();
          System.arraycopy(values, 0, mine, starts[block], values.length);
        });
    double[] all = world.meet().allReduce(mine, Monoid.SUM);
    List<Found> found = new ArrayList<>();
    for (int block = 0; block < blocks.count(); block++) {
      for (int at = starts[block]; at < starts[block + 1]; at++) {
        found.add(new Found(block, at - starts[block], all[at]));
      }
    }
    return found;
  }

  /** Returns a result of one of this rank's blocks. */
  Strided result(int block, int index) {
    return Objects.requireNonNull(results.get(block)).get(index);
  }

  /** Returns a replicated vector of some values, followed by zeros. */
  Value vector(List<Found> values, long length) {
    Strided vector = Strided.zeros(dtype.realType(), length);
    double[] numbers = values.stream().mapToDouble(Found::value).toArray();
    vector.slice(0, 0, numbers.length).copyFrom(NdArray.of(numbers, numbers.length));
    return DenseShard.replicated(world, vector);
  }

  /** Returns a factor whose tiles are the leading rows and columns of each block's matrix. */
  Value assemble(Blocked factor, IntFunction<Strided> matrixOf) {
    TiledShard shard = TiledShard.empty(world, tiling(factor), dtype);
    for (int tile : shard.ownTiles()) {
      Strided target = shard.tile(tile);
      Strided source = matrixOf.apply(factor.blocks().get(tile));
      target.copyFrom(source.slice(0, 0, target.extent(0)).slice(1, 0, target.extent(1)));
    }
    return shard;
  }

  private Tiling tiling(Blocked matrix) {
    int[] ranks = matrix.blocks().stream().mapToInt(block -> owners[block]).toArray();
    return new Tiling(matrix.structure(), world.size(), ranks);
  }

  /** The results are allocated here, as other threads are outside the caller's scope. */
  private List<Strided> allocate(Task task) {
    Strided a = task.operands.getFirst();
    return task.routine.outputs(a.extent(0), a.extent(1), a.extent(1)).stream()
        .map(output -> Strided.empty(output.dtype(dtype.promote(FLOAT64)), output.shapeAfter()))
        .toList();
  }

  /** A block that outweighs the rest gets all threads. The others get one each. */
  private void run(List<Integer> mine, List<Task> tasks) {
    double rest = mine.stream().mapToDouble(blocks::cost).sum();
    int done = 0;
    for (; done < mine.size(); done++) {
      double cost = blocks.cost(mine.get(done));
      if (rest >= LEAST_SHARED_COST && cost * Parallel.threads() <= 1.5 * rest) {
        break;
      }
      run(mine.get(done), tasks.get(done));
      rest -= cost;
    }
    int first = done;
    Parallel.tasks(
        mine.size() - first,
        i -> {
          try (var _ = Parallel.limit(1)) {
            run(mine.get(first + i), tasks.get(first + i));
          }
        });
  }

  private void run(int block, Task task) {
    try (MemoryScope _ = MemoryScope.open()) {
      List<Strided> found = Stack.run(task.routine, task.operands, dtype.isComplex(), at -> at);
      for (int i = 0; i < found.size(); i++) {
        result(block, i).copyFrom(found.get(i));
      }
    }
  }
}
