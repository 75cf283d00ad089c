package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.Redistribution;
import dev.tartan.internal.exec.sparse.SparseRedistribution;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Traffic;

/** Treats dense and sparse shards alike. A shard with its labels is a {@link Term}. */
record Shards(RankWorld world) {
  static Term of(Value tensor, int[] labels) {
    return tensor instanceof SparseShard sparse
        ? Term.of(sparse.block(), labels)
        : Term.of(DenseShard.of(tensor).array(), labels);
  }

  /** The elements that this rank stores. */
  static Strided values(Value tensor) {
    return tensor instanceof SparseShard sparse
        ? sparse.block().values()
        : ((DenseShard) tensor).array();
  }

  static Strided array(Term dense) {
    return ((Term.Dense) dense).array();
  }

  static SparseBlock block(Term sparse) {
    return ((Term.Sparse) sparse).block();
  }

  /** This rank's shard under {@code to}. Collective. */
  Term move(Term shard, Distribution from, Distribution to) {
    if (Traffic.stays(from, to)) {
      return shard;
    }
    return switch (shard) {
      case Term.Dense(Strided array, int[] labels) ->
          Term.of(Redistribution.to(new DenseShard(world, from, array), to).array(), labels);
      case Term.Sparse(SparseBlock block, int[] labels) ->
          Term.of(SparseRedistribution.move(world, block, from, to), labels);
    };
  }

  static Term slice(Term shard, int axis, long from, long to) {
    return switch (shard) {
      case Term.Dense(Strided array, int[] labels) -> Term.of(array.slice(axis, from, to), labels);
      case Term.Sparse(SparseBlock block, int[] labels) ->
          Term.of(block.slice(axis, from, to), labels);
    };
  }

  static Term relabelled(Term shard, int[] labels) {
    return shard instanceof Term.Sparse sparse
        ? Term.of(sparse.block(), labels)
        : Term.of(array(shard), labels);
  }

  static Term sparsify(Term dense, Scalar fill) {
    return Term.of(SparseBlocks.fromDense(array(dense), fill), dense.labels());
  }
}
