package dev.tartan.internal.composite.krylov;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.linalg.internal.krylov.IncompleteLu;
import java.util.List;
import java.util.function.Supplier;

/**
 * On each rank, the incomplete factors of the block of a matrix whose rows and columns it holds.
 */
public final class BlockFactors implements Temporaries.Parts {
  private final RankWorld world;
  private final Distribution rows;
  private final DType dtype;
  private final IncompleteLu local;

  private BlockFactors(RankWorld world, Distribution rows, DType dtype, IncompleteLu local) {
    this.world = world;
    this.rows = rows;
    this.dtype = dtype;
    this.local = local;
  }

  /** Factors a square matrix. If its columns are cut, it is first split by rows. Collective. */
  static BlockFactors of(Value a) {
    Value stored = a.isSparse() ? a : new Convert(Storage.SPARSE, Scalar.zero(a.dtype())).on(a);
    SparseShard matrix =
        (SparseShard) (a.distribution().placement(1).isWhole() ? stored : stored.resplit(0));
    if (!matrix.fill().isZero()) {
      throw new IllegalArgumentException(
          "blockJacobi needs a sparse matrix whose fill is 0, not " + matrix.fill());
    }
    RankWorld world = matrix.world();
    Distribution rows = Distributions.dropAxes(matrix.distribution(), 1);
    Supplier<BlockFactors> factoring =
        () -> {
          Strided values = matrix.block().values();
          if (Values.positionsOfNonZeros(Ufunc.apply(Op.ISFINITE, values)).size() < values.size()) {
            throw new IllegalArgumentException("blockJacobi cannot take NaN or infinite elements");
          }
          IndexRuns own = rows.indices(world.rank(), 0);
          EntryList block =
              EntryList.of(matrix.block())
                  .where(1, own::contains)
                  .mapAxis(1, own.size(), own::countBelow);
          return new BlockFactors(world, rows, Operands.resultType(a), new IncompleteLu(block));
        };
    return Operation.run(world, List.of(matrix), () -> world.fallible(factoring));
  }

  long order() {
    return rows.extent(0);
  }

  @Override
  public List<?> parts() {
    return local.arrays();
  }

  /** Solves for a vector, or each column of a matrix. Collective. */
  Value solve(Value sides) {
    Value here = sides.world().equals(world) ? sides : Worlds.visit(sides, world, world.size() > 1);
    DType type = dtype.promote(Operands.resultType(sides));
    return Opaque.one(
        "blockJacobi",
        List.of(this),
        TensorType.dense(type, sides.shape()),
        in -> solve(DenseShard.of(in.getFirst()), type),
        here.toDense());
  }

  private DenseShard solve(DenseShard sides, DType type) {
    boolean one = sides.ndim() == 1;
    DenseShard placed =
        sides.movedTo(one ? rows : Distributions.insertAxis(rows, 1, sides.extent(1)));
    if (one) {
      return placed.withArray(local.solve(placed.array()).as(type));
    }
    Strided results = world.newShard(type, placed.distribution());
    for (long column = 0; column < sides.extent(1); column++) {
      try (MemoryScope _ = MemoryScope.open()) {
        results.select(1, column).copyFrom(local.solve(placed.array().select(1, column)));
      }
    }
    return placed.withArray(results);
  }
}
