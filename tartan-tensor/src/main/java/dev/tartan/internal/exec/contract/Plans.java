package dev.tartan.internal.exec.contract;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.BoundedCache;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Freedom;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes an einsum's tensors to the planner, and remembers the plans. */
public final class Plans {
  private static final int ENTRY_COUNT_BITS = 4;
  private static final BoundedCache<Key, Program> CACHE = new BoundedCache<>(4096);

  /** All that a plan depends on, in a form that is quick to build and compare. */
  private record Key(
      Spec spec,
      List<Storage> operands,
      DType dtype,
      SemiringOps.Kind semiring,
      String semiringName,
      Freedom freedom,
      Problem.Output output,
      Machine machine,
      long memoryBytes) {}

  private Plans() {}

  /** Returns the plan for operands of one world, which need not be computed. Not collective. */
  public static Program of(Contract contract, List<Value> operands) {
    return of(new Arguments(contract, operands));
  }

  static Program of(Arguments arguments) {
    Contract request = arguments.request;
    DType dtype = arguments.dtype;
    List<Storage> operands = new ArrayList<>(arguments.operands.size());
    for (Value operand : arguments.operands) {
      operands.add(storage(operand, dtype));
    }
    Value addend = arguments.addend;
    Value mask = arguments.mask;
    return CACHE.get(
        new Key(
            request.spec(),
            operands,
            dtype,
            arguments.semiring.kind(),
            arguments.semiring.name(),
            freedom(dtype, arguments.semiring),
            new Problem.Output(
                request.format(),
                request.distribution(),
                addend == null ? null : storage(addend, dtype),
                mask == null ? null : storage(mask, mask.dtype()),
                arguments.complemented()),
            Machines.of(arguments.world),
            request.memoryBytes()),
        Plans::make);
  }

  /** What the planner needs to know of computing in a type that {@code semiring} computes in. */
  public static Arithmetic arithmetic(DType dtype, Semiring semiring) {
    SemiringOps ops = SemiringOps.of(semiring);
    return arithmetic(dtype, ops.kind(), semiring.name(), freedom(dtype, ops));
  }

  private static Freedom freedom(DType dtype, SemiringOps semiring) {
    if (!ReproducibleSum.isEnabled()) {
      return Freedom.ANY_ORDER;
    }
    if (!semiring.roundsSums(dtype)) {
      return Freedom.ANY_SUMS;
    }
    return semiring.kind() == SemiringOps.Kind.PLUS_TIMES ? Freedom.SEGMENTS : Freedom.WHOLE_SUMS;
  }

  private static Arithmetic arithmetic(
      DType dtype, SemiringOps.Kind semiring, String name, Freedom freedom) {
    double lanes = dtype.byteSize() / 8.0 * (dtype.isComplex() ? 2 : 1);
    // Only floating-point plus-times has a fused instruction for its two operations.
    boolean fused = semiring == SemiringOps.Kind.PLUS_TIMES && dtype.realType().isFloating();
    return new Arithmetic(
        dtype.numpyName() + ", " + name + (freedom == Freedom.ANY_ORDER ? "" : ", reproducible"),
        dtype.byteSize(),
        lanes * (fused ? 1 : 2),
        freedom);
  }

  private static Storage storage(Value tensor, DType computed) {
    return storage(tensor, tensor.dtype().byteSize(), tensor.dtype() != computed);
  }

  static Storage storage(Value tensor, int bytes, boolean needsCast) {
    if (tensor instanceof SparseShard sparse) {
      double entries = roundUp(sparse.nnz());
      double shard = roundUp(sparse.largestBlock());
      return new Storage(tensor.distribution(), bytes, needsCast, true, entries, shard);
    }
    if (tensor.isSparse()) {
      // Its entries are not there yet.
      return Storage.sparse(tensor.distribution(), bytes, 1);
    }
    return Storage.dense(tensor.distribution(), bytes, needsCast);
  }

  /** Keeps a few leading bits, so that a loop whose entry counts drift still finds its plan. */
  private static double roundUp(long entries) {
    long step = Math.max(1, Long.highestOneBit(entries) >> (ENTRY_COUNT_BITS - 1));
    return (double) (Math.ceilDiv(entries, step) * step);
  }

  private static Program make(Key key) {
    List<long[]> shapes = new ArrayList<>();
    for (Storage operand : key.operands()) {
      shapes.add(operand.distribution().shape());
    }
    Problem.Output output = key.output();
    Storage addend = output.addend();
    Equation equation =
        Equation.of(key.spec(), shapes, addend == null ? null : addend.distribution().shape());
    requireFit(equation, "the addend", addend);
    requireFit(equation, "the mask", output.mask());
    Distribution target = output.distribution();
    if (target != null) {
      requireFit(equation, "the chosen distribution", target);
      if (target.mesh().size() != key.machine().ranks()) {
        throw equation.error(
            "the chosen distribution has %d ranks, but the world has %d"
                .formatted(target.mesh().size(), key.machine().ranks()));
      }
    }
    Arithmetic arithmetic =
        arithmetic(key.dtype(), key.semiring(), key.semiringName(), key.freedom());
    long budget =
        key.memoryBytes() == Contract.DEFAULT_MEMORY
            ? Problem.budgetBesideExisting(key.operands(), key.machine())
            : key.memoryBytes();
    return Planner.plan(
        new Problem(equation, key.operands(), arithmetic, output, key.machine(), budget));
  }

  private static void requireFit(Equation equation, String name, @Nullable Storage storage) {
    if (storage != null) {
      requireFit(equation, name, storage.distribution());
    }
  }

  private static void requireFit(Equation equation, String name, Distribution distribution) {
    long[] shape = equation.shape(equation.written());
    if (!Arrays.equals(shape, distribution.shape())) {
      throw equation.error(
          "%s has shape %s, but the result has shape %s"
              .formatted(name, Axes.format(distribution.shape()), Axes.format(shape)));
    }
  }
}
