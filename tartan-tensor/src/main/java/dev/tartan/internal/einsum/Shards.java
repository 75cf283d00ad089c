package dev.tartan.internal.einsum;

import dev.tartan.Tensor;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.move.Redistribution;
import dev.tartan.internal.sparse.SparseRedistribution;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Traffic;
import java.util.List;

/** Treats dense and sparse shards alike. A shard with its labels is a {@link Term}. */
record Shards(RankWorld world) {
  static Term of(Tensor tensor, int[] labels) {
    return switch (tensor) {
      case DenseTensor dense -> Term.of(dense.shard(), labels);
      case SparseTensor sparse -> Term.of(sparse.block(), labels);
    };
  }

  /** Throws for a released tensor, also on the ranks whose empty shard no kernel would read. */
  static void requireLive(Tensor tensor) {
    long _ = values(tensor).address();
  }

  /** The elements that this rank stores. */
  static Strided values(Tensor tensor) {
    return tensor instanceof SparseTensor sparse
        ? sparse.block().values()
        : ((DenseTensor) tensor).shard();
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
          Term.of(Redistribution.to(new DenseTensor(world, from, array), to).shard(), labels);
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

  static Term sparsify(Term dense, Scalar fill) {
    return Term.of(SparseBlocks.fromDense(array(dense), fill), dense.labels());
  }

  /** Lets a shard outlive {@code scope}. */
  static Term keep(MemoryScope scope, Term shard) {
    for (Strided array : arrays(shard)) {
      scope.keep(array);
    }
    return shard;
  }

  /** Frees the arrays of {@code shard} that belong to {@code scope} and not to {@code heir}. */
  static void free(MemoryScope scope, Term shard, Term heir) {
    for (Strided array : arrays(shard)) {
      if (arrays(heir).stream().noneMatch(kept -> kept.buffer().equals(array.buffer()))) {
        scope.free(array);
      }
    }
  }

  private static List<Strided> arrays(Term shard) {
    return shard instanceof Term.Dense dense ? List.of(dense.array()) : block(shard).buffers();
  }
}
