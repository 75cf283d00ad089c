package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.exec.tiled.blocks.BlockFactors;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.internal.tiles.DiagonalBlocks;
import dev.tartan.layout.internal.tiles.Structure;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Makes primitives of the decompositions of tiled matrices. */
final class TiledMatrices {
  private TiledMatrices() {}

  /** Returns whether a decomposition has a tiled form for these operands. */
  static boolean are(Value... matrices) {
    return Arrays.stream(matrices).allMatch(each -> each.isTiled() && each.ndim() == 2);
  }

  /**
   * Decomposes block by block. A matrix that is one block has dense factors, which are no smaller
   * than it is, so it goes to the dense routine that all ranks share.
   *
   * @param square whether the rows and the columns of a block must be the same indices
   */
  static List<Value> decompose(
      String name,
      boolean square,
      Function<BlockFactors, List<Value>> byBlocks,
      Function<Value[], List<Value>> whole,
      Value... matrices) {
    DType dtype = Operands.resultType(matrices[0], matrices[matrices.length - 1]);
    return Opaque.many(
        name + " of a tiled matrix",
        List.of(),
        null,
        in -> {
          List<Structure> structures = in.stream().map(a -> ((TiledShard) a).structure()).toList();
          DiagonalBlocks blocks =
              square
                  ? DiagonalBlocks.ofSquare(structures)
                  : DiagonalBlocks.of(structures.getFirst());
          return blocks.isWhole()
              ? whole.apply(in.stream().map(Value::toDense).toArray(Value[]::new))
              : byBlocks.apply(new BlockFactors(in, blocks, dtype));
        },
        Worlds.common(List.of(matrices)).toArray(Value[]::new));
  }
}
