package dev.tartan.internal.exec.tiled.blocks;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.exec.tiled.blocks.BlockRun.Found;
import dev.tartan.internal.exec.tiled.blocks.BlockRun.Task;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.DiagonalBlocks;
import dev.tartan.linalg.internal.Routine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * The factors of a tiled matrix. The new axis is ordered as for the dense matrix, so the vectors of
 * different blocks take turns along it. All methods are collective.
 */
public final class BlockFactors {
  private final List<Value> matrices;
  private final DiagonalBlocks blocks;
  private final BlockRun run;
  private final long rows;
  private final long columns;

  /** Takes one tiled matrix, or the two of a generalised eigenproblem, and the results' type. */
  public BlockFactors(List<Value> matrices, DiagonalBlocks blocks, DType dtype) {
    TiledShard a = (TiledShard) matrices.getFirst();
    this.matrices = matrices;
    this.blocks = blocks;
    this.run = new BlockRun(a.world(), blocks, dtype);
    this.rows = a.extent(0);
    this.columns = a.extent(1);
  }

  /** Returns r, and then q. */
  public List<Value> qr(String name) {
    // Each vector stands where its column does, which keeps r triangular.
    SortedMap<Long, Integer> byColumn = new TreeMap<>();
    for (int block = 0; block < blocks.count(); block++) {
      long[] indices = blocks.columnIndices(block);
      for (int i = 0; i < shorterSide(block); i++) {
        byColumn.put(indices[i], block);
      }
    }
    // Where q still lacks columns, blocks with rows to spare get columns of zeros.
    List<Integer> bond = new ArrayList<>(byColumn.values());
    int[] added = new int[blocks.count()];
    for (int block = 0; block < added.length; block++) {
      long missing = Math.min(rows, columns) - bond.size();
      added[block] = (int) Math.min(missing, blocks.rows(block) - shorterSide(block));
      bond.addAll(Collections.nCopies(added[block], block));
    }
    run.factor(
        matrices,
        block -> shorterSide(block) + added[block],
        (block, parts) ->
            new Task(new Routine.Qr(name, true), List.of(widened(parts.getFirst(), added[block]))));
    return List.of(
        run.assemble(blocks.right(bond), block -> run.result(block, 0)),
        run.assemble(blocks.left(bond), block -> run.result(block, 1)));
  }

  /** Returns all singular values, with the zeros that belong to no block. */
  public Value singularValues(String name) {
    return run.vector(descending(name, Integer.MAX_VALUE, false), Math.min(rows, columns));
  }

  /**
   * Returns u, s and vh.
   *
   * @param most the most values that one block need give
   * @param kept how many to keep, given those of all blocks, largest first
   */
  public List<Value> svd(String name, int most, ToIntFunction<double[]> kept) {
    List<Found> all = descending(name, most, true);
    double[] values = all.stream().mapToDouble(Found::value).toArray();
    List<Found> largest = all.subList(0, Math.min(all.size(), kept.applyAsInt(values)));
    List<Integer> bond = largest.stream().map(Found::block).toList();
    return List.of(
        run.assemble(blocks.left(bond), block -> singularVectors(block, true)),
        run.vector(largest, largest.size()),
        run.assemble(blocks.right(bond), block -> singularVectors(block, false)));
  }

  /** Returns a range of the ascending eigenvalues, and then their vectors if they are wanted. */
  public List<Value> eigh(Routine.Eigh whole) {
    IntUnaryOperator width = block -> Math.min(shorterSide(block), whole.to());
    run.factor(
        matrices,
        width,
        (block, parts) ->
            new Task(
                new Routine.Eigh(
                    whole.name(), whole.generalized(), 0, width.applyAsInt(block), whole.vectors()),
                parts));
    List<Found> wanted =
        run.values(width).stream()
            .sorted(Comparator.comparingDouble(found -> found.value() + 0.0))
            .toList()
            .subList(whole.from(), whole.to());
    Value values = run.vector(wanted, wanted.size());
    if (!whole.vectors()) {
      return List.of(values);
    }
    int[] first = new int[blocks.count()];
    wanted.reversed().forEach(found -> first[found.block()] = found.index());
    return List.of(
        values,
        run.assemble(
            blocks.left(wanted.stream().map(Found::block).toList()),
            block -> run.result(block, 1).slice(1, first[block], width.applyAsInt(block))));
  }

  private List<Found> descending(String name, int most, boolean vectors) {
    IntUnaryOperator width = block -> Math.min(shorterSide(block), most);
    // The signs are set as for the dense matrix: on the rows of vh, unless it is very wide.
    boolean signsOnU = columns >= 2 * rows;
    run.factor(
        matrices,
        width,
        (block, parts) ->
            new Task(
                new Routine.Svd(name, width.applyAsInt(block), vectors, signsOnU != isWide(block)),
                isWide(block) ? List.of(parts.getFirst().transpose()) : parts));
    return run.values(width).stream()
        .sorted(Comparator.comparingDouble(found -> 0.0 - found.value()))
        .toList();
  }

  /** A wide block was factored as its transpose. */
  private Strided singularVectors(int block, boolean left) {
    Strided vectors = run.result(block, left == isWide(block) ? 2 : 1);
    return isWide(block) ? vectors.transpose() : vectors;
  }

  private boolean isWide(int block) {
    return blocks.rows(block) < blocks.columns(block);
  }

  private int shorterSide(int block) {
    return Math.toIntExact(Math.min(blocks.rows(block), blocks.columns(block)));
  }

  private static Strided widened(Strided matrix, int zeros) {
    if (zeros == 0) {
      return matrix;
    }
    Strided wide = Strided.zeros(matrix.dtype(), matrix.extent(0), matrix.extent(1) + zeros);
    wide.slice(1, 0, matrix.extent(1)).copyFrom(matrix);
    return wide;
  }
}
