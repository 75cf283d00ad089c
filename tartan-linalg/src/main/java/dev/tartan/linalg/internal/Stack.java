package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a routine on each of one rank's matrices, on the rank's threads. */
public final class Stack {
  /** About how many operations are worth a thread of their own. */
  private static final double GRAIN = 20_000;

  private final Routine routine;
  private final List<Strided> operands;
  private final boolean complex;
  private final long[] shape;
  private final List<Output> outputs;
  private final int n;

  private long refusedAt = Long.MAX_VALUE;
  private @Nullable IllegalArgumentException refusal;

  private Stack(Routine routine, List<Strided> operands, boolean complex) {
    this.routine = routine;
    this.operands = operands;
    this.complex = complex;
    Strided a = operands.getFirst();
    shape = Arrays.copyOf(a.shape(), a.ndim() - 2);
    n = Math.toIntExact(a.extent(-1));
    outputs = routine.outputs(a.extent(-2), n, operands.getLast().extent(-1));
  }

  /**
   * Returns the results in double precision.
   *
   * @param operands with one shape before their last two axes; the first one's matrices are not
   *     empty
   * @param place turns an index into this stack into one into the whole stack, for a refusal
   */
  public static List<Strided> run(
      Routine routine, List<Strided> operands, boolean complex, UnaryOperator<long[]> place) {
    Stack stack = new Stack(routine, operands, complex);
    List<Strided> results = stack.run();
    if (stack.refusal == null) {
      return results;
    }
    throw refusal(place.apply(stack.indexOf(stack.refusedAt)), stack.refusal);
  }

  /** Says which matrix of a stack was refused. An empty index stands for a single matrix. */
  public static IllegalArgumentException refusal(long[] index, IllegalArgumentException cause) {
    return index.length == 0
        ? cause
        : new IllegalArgumentException(
            "matrix " + Arrays.toString(index) + " of the stack: " + cause.getMessage(), cause);
  }

  /** Runs the engine on whole matrices. */
  static List<Cyclic> onOneRank(Routine routine, List<Strided> matrices, boolean complex) {
    int block = Engines.blockSize(routine, Math.toIntExact(matrices.getFirst().extent(1)), 1);
    return Engines.run(
        routine,
        Team.ALONE,
        new Engines.Operands() {
          @Override
          public Cyclic matrix(int index, boolean overwritten) {
            Strided matrix = matrices.get(index);
            Cycle cycle = new Cycle(Math.toIntExact(matrix.extent(1)), block, 1);
            return Cyclic.of(Team.ALONE, cycle, matrix, complex, overwritten);
          }

          @Override
          public Cyclic transposed() {
            Strided matrix = matrices.getFirst().transpose();
            return Cyclic.of(
                Team.ALONE, new Cycle((int) matrix.extent(1), block, 1), matrix, complex, true);
          }

          @Override
          public Cyclic whole(int index) {
            return matrix(index, true);
          }

          @Override
          public Cyclic rightSides() {
            return matrix(matrices.size() - 1, true);
          }
        });
  }

  private List<Strided> run() {
    long count = Axes.size(shape);
    boolean small = SmallLoops.takes(routine, operands);
    List<Strided> results = new ArrayList<>();
    if (count == 1 && !small) {
      byEngine(0, (i, result) -> results.add(result.reshape(outputs.get(i).shapeAfter(shape))));
      return results;
    }
    DType working = Block.dtype(complex);
    for (Output output : outputs) {
      DType dtype = output.kind() == Output.Kind.INDEX ? FLOAT64 : output.dtype(working);
      results.add(Strided.empty(dtype, output.shapeAfter(shape)));
    }
    List<Strided> wide = new ArrayList<>();
    operands.forEach(operand -> wide.add(small ? operand.as(working) : operand));
    double each = 20 + (double) operands.getFirst().extent(-2) * n * n;
    // With fewer matrices than threads, each matrix gets them all.
    long grain = count < Parallel.threads() ? count : (long) Math.ceil(GRAIN / each);
    Parallel.ranges(
        count,
        grain,
        (from, to) ->
            runRange(from, to, small ? new SmallLoops(routine, wide, results) : null, results));
    return results;
  }

  private void runRange(long from, long to, @Nullable SmallLoops loops, List<Strided> results) {
    for (long at = from; at < to; at++) {
      if (loops == null || !loops.run(at)) {
        long[] index = indexOf(at);
        try (var _ = MemoryScope.open()) {
          if (!byEngine(at, (i, result) -> select(results.get(i), index).copyFrom(result))) {
            return;
          }
        }
      }
    }
  }

  /** Returns false after noting a refusal. */
  private boolean byEngine(long at, BiConsumer<Integer, Strided> sink) {
    long[] index = indexOf(at);
    List<Strided> matrices = new ArrayList<>();
    operands.forEach(operand -> matrices.add(select(operand, index)));
    List<Cyclic> results;
    try {
      results = onOneRank(routine, matrices, complex);
    } catch (IllegalArgumentException e) {
      refuse(at, e);
      return false;
    }
    for (int i = 0; i < results.size(); i++) {
      sink.accept(i, outputs.get(i).view(results.get(i)));
    }
    return true;
  }

  private synchronized void refuse(long at, IllegalArgumentException cause) {
    if (at < refusedAt) {
      refusedAt = at;
      refusal = cause;
    }
  }

  private long[] indexOf(long flat) {
    long[] index = new long[shape.length];
    long rest = flat;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
    return index;
  }

  private static Strided select(Strided stack, long[] index) {
    Strided one = stack;
    for (long i : index) {
      one = one.select(0, i);
    }
    return one;
  }
}
