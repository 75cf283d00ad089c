package dev.tartan.internal.exec.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.BoundedCache;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Step;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the plans that are one short call of the dense kernel on two shards as they lie. A loop of
 * such products would spend most of its time in an {@link Evaluation}'s bookkeeping.
 */
public final class PlainProducts {
  private static final int CACHED = 1024;

  /** Such work is too short to interrupt. */
  private static final double MOST_FLOPS = 4e6;

  private record Cache(BoundedCache<Key, Optional<Call>> calls) {}

  private record Key(String spec, boolean numbered, DType dtype, Distribution a, Distribution b) {
    // A record's own two methods are slow until the JIT has finished with them.
    @Override
    public int hashCode() {
      return 31 * (31 * spec.hashCode() + a.hashCode()) + b.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && spec.equals(key.spec)
          && numbered == key.numbered
          && dtype == key.dtype
          && a.equals(key.a)
          && b.equals(key.b);
    }
  }

  /** The plan may take the second operand first. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Call(
      boolean swapped,
      int[] first,
      int[] second,
      int[] labels,
      long[] shape,
      Distribution result,
      int threads) {}

  private PlainProducts() {}

  /** Returns the product if it is such a call, and otherwise null. All ranks decide alike. */
  public static @Nullable DenseShard run(Contract contract, List<Value> operands) {
    if (operands.size() != 2
        || !(operands.get(0) instanceof DenseShard a)
        || !(operands.get(1) instanceof DenseShard b)
        || a.dtype() != b.dtype()
        || !hasNoOptions(contract)
        || ReproducibleSum.isEnabled()) {
      return null;
    }
    RankWorld world = a.world();
    var calls = world.attachment(Cache.class, _ -> new Cache(new BoundedCache<>(CACHED))).calls;
    var spec = contract.spec();
    Key key = new Key(spec.text(), spec.numbered(), a.dtype(), a.distribution(), b.distribution());
    Optional<Call> call = calls.find(key);
    if (call == null) {
      call = calls.get(key, _ -> callOf(new Arguments(contract, operands)));
    }
    if (call.isEmpty()) {
      return null;
    }
    Strided first = (call.get().swapped ? b : a).array();
    Strided second = (call.get().swapped ? a : b).array();
    first.buffer().hold();
    try {
      return new DenseShard(
          world, call.get().result, multiply(call.get(), first, second, contract));
    } finally {
      first.buffer().letGo();
    }
  }

  private static Strided multiply(Call call, Strided first, Strided second, Contract contract) {
    second.buffer().hold();
    try (Parallel.Budget _ =
        Parallel.threads() > call.threads ? Parallel.limit(call.threads) : null) {
      Strided out = Strided.empty(first.dtype(), call.shape);
      Contraction.contract(
          first, call.first, second, call.second, out, call.labels, contract.semiring(), false);
      return out;
    } finally {
      second.buffer().letGo();
    }
  }

  private static boolean hasNoOptions(Contract contract) {
    return contract.semiring().kind() == SemiringOps.Kind.PLUS_TIMES
        && contract.beta() == null
        && contract.masking() == Contract.Masking.NONE
        && contract.distribution() == null
        && contract.format() == Problem.Format.NATURAL
        && contract.memoryBytes() == Contract.DEFAULT_MEMORY;
  }

  private static Optional<Call> callOf(Arguments arguments) {
    Program program = Plans.of(arguments);
    Step step = program.steps().getFirst();
    boolean plain =
        program.steps().size() == 1
            && program.finish().spread() == null
            && step.kernel() == Step.Kernel.DENSE
            && step.rounds().label() < 0
            && !step.reduction().isNeeded()
            && step.feeds().stream().allMatch(PlainProducts::liesReady)
            && step.result().distribution().equals(program.distribution())
            && arguments.dtype == arguments.operands.getFirst().dtype()
            && program.flops() <= MOST_FLOPS
            && program.peakBytesPerRank() < RankWorld.AGREED_BYTES;
    if (!plain) {
      return Optional.empty();
    }
    var first = step.feeds().getFirst().value();
    return Optional.of(
        new Call(
            first.id() != 0,
            first.labels().toArray(),
            step.feeds().getLast().value().labels().toArray(),
            step.result().labels().toArray(),
            program.distribution().localShape(arguments.world.rank()),
            program.distribution(),
            program.problem().machine().threads()));
  }

  private static boolean liesReady(Feed feed) {
    return Traffic.stays(feed.value().distribution(), feed.target())
        && !feed.value().labels().hasRepeats();
  }
}
