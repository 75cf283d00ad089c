package dev.tartan.internal.composite.calibration;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.composite.Draws;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * An einsum of random FLOAT64 operands, each split along its first axis, to be timed.
 *
 * @param entries about how many entries the sparse operands store, by their position
 */
public record Probe(String spec, Map<Character, Long> sizes, Map<Integer, Long> entries) {
  /** A probe with no sparse operand. */
  public static Probe dense(String spec, Map<Character, Long> sizes) {
    return new Probe(spec, sizes, Map.of());
  }

  /** Makes the operands. Collective. */
  public List<Value> operands(RankWorld world) {
    List<Value> operands = new ArrayList<>();
    for (List<String> term : Subscripts.parse(spec).inputs()) {
      long[] shape =
          term.stream().mapToLong(index -> sizes.getOrDefault(index.charAt(0), 1L)).toArray();
      int position = operands.size();
      Long stored = entries.get(position);
      operands.add(
          stored == null
              ? new Draws(Factory.split(world, 0), position).uniform(DType.FLOAT64, shape)
              : scattered(world, shape, stored, position));
    }
    return operands;
  }

  private static Value scattered(RankWorld world, long[] shape, long entries, long seed) {
    Distribution rows = Distribution.split(world.size(), 0, shape);
    long[] local = rows.localShape(world.rank());
    long count = local[0] == 0 ? 0 : entries / world.size();
    SplittableRandom random = new SplittableRandom(seed * world.size() + world.rank());
    List<Indices> axes = new ArrayList<>();
    for (long extent : local) {
      long[] drawn = new long[(int) count];
      Arrays.setAll(drawn, _ -> random.nextLong(extent));
      axes.add(Indices.compute(count, extent, entry -> drawn[(int) entry]));
    }
    Strided ones = Scalar.of(DType.FLOAT64, 1).toArray(count);
    SparseBlock block = SparseBlocks.of(new Tuples(local, axes, count), ones, Duplicates.SUM);
    return SparseShard.of(world, rows, block, Scalar.zero(DType.FLOAT64));
  }

  /** The plan that an einsum of these operands would choose. */
  public Program plan(List<Value> operands) {
    return Plans.of(Contract.of(Spec.of(spec)), operands);
  }

  /** Runs a plan once, on operands that remember no shipped copy. Collective. */
  public Explained time(List<Value> operands, Program plan) {
    List<Value> fresh = operands.stream().map(Probe::forgetful).toList();
    return Explained.evaluate(Contract.of(Spec.of(spec)), fresh, plan, Progress.NONE);
  }

  private static Value forgetful(Value tensor) {
    return tensor instanceof SparseShard sparse
        ? sparse.withEntries(sparse.distribution(), sparse.block(), sparse.fill())
        : tensor;
  }
}
