package dev.tartan.internal.exec.dense.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.Machines;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.linalg.internal.LocalQr;
import dev.tartan.linalg.internal.Output;
import dev.tartan.linalg.internal.Route;
import dev.tartan.linalg.internal.Routine;
import dev.tartan.linalg.internal.Stack;
import dev.tartan.linalg.internal.Tsqr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs a routine of dense linear algebra by the cheapest route, and places its results. */
public final class Factorizations {
  /** A single matrix's results are replicated up to this many elements, whatever the memory. */
  private static final long MOST_REPLICATED = 1 << 20;

  /** Programs may read results up to this order as whole, if they fit well on each rank. */
  private static final long MOST_PROMISED = 23_000;

  private final Routine routine;
  private final List<DenseShard> operands = new ArrayList<>();
  private final DenseShard a;
  private final RankWorld world;
  private final DType dtype;
  private final long[] stack;
  private final List<Output> outputs;

  private Factorizations(Routine routine, DType dtype, List<Value> values) {
    this.routine = routine;
    this.dtype = dtype;
    values.forEach(value -> operands.add(DenseShard.of(value)));
    a = operands.getFirst();
    world = a.world();
    stack = Arrays.copyOf(a.shape(), a.ndim() - 2);
    outputs = routine.outputs(rows(), columns(), sides());
  }

  /**
   * Collective.
   *
   * @param dtype the floating type of the results
   * @param operands dense, with one shape before their last two axes
   */
  public static List<Value> run(Routine routine, DType dtype, List<Value> operands) {
    return new Factorizations(routine, dtype, operands).run();
  }

  private List<Value> run() {
    List<DenseShard> computed = a.size() == 0 ? ofNothing() : compute();
    List<Value> results = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      DenseShard result = DenseShard.of(computed.get(i).astype(outputs.get(i).dtype(dtype)));
      Distribution target = target(i, result.distribution());
      results.add(world.size() == 1 ? result.relabelled(world, target) : result.movedTo(target));
    }
    return results;
  }

  private List<DenseShard> compute() {
    var problem =
        new Route.Problem(routine, rows(), columns(), sides(), Axes.size(stack), dtype.isComplex());
    Route route = Route.choose(problem, Machines.of(world));
    if (route == Route.TALL_QR) {
      return byRows((Routine.Qr) routine);
    }
    if (Math.max(Math.max(rows(), columns()), sides()) > Integer.MAX_VALUE / 2) {
      throw new IllegalArgumentException(
          "%s takes at most 2^30 rows and columns, not shape %s"
              .formatted(routine.name(), Axes.format(a.shape())));
    }
    if (route == Route.ONE_RANK_EACH) {
      return oneRankEach();
    }
    List<DenseShard> results = new CyclicRun(routine, dtype.isComplex(), operands, outputs).run();
    for (int i = 0; i < results.size(); i++) {
      DenseShard result = results.get(i);
      if (stack.length == 0 && result.ndim() == 2 && !outputs.get(i).transposed()) {
        // The engines' results are column-major, and moving them as such saves a transposition.
        Distribution target = Distributions.permute(target(i, result.distribution()), 1, 0);
        results.set(i, result.transposed(1, 0).movedTo(target).transposed(1, 0));
      }
    }
    return results;
  }

  /** Of all results, only the determinant of a matrix of order 0 has an element. */
  private List<DenseShard> ofNothing() {
    List<DenseShard> results = new ArrayList<>();
    for (Output output : outputs) {
      Strided filled = Strided.empty(output.dtype(dtype), output.shapeAfter(stack));
      filled.fill(results.isEmpty() ? 1 : 0);
      results.add(DenseShard.replicated(world, filled));
    }
    return results;
  }

  private List<DenseShard> oneRankEach() {
    // A single matrix is a stack of one, which goes to rank 0.
    boolean lifted = stack.length == 0 && world.size() > 1;
    Distribution home = lifted ? Distribution.split(world.size(), 0, 1) : stackDistribution();
    List<Strided> arrays = new ArrayList<>();
    for (DenseShard operand : operands) {
      DenseShard shard = lifted ? DenseShard.of(operand.insertAxis(0)) : operand;
      long[] matrix = Arrays.copyOfRange(shard.shape(), home.ndim(), shard.ndim());
      arrays.add(
          world.size() == 1 ? shard.array() : shard.movedTo(followedBy(home, matrix)).array());
    }
    List<Strided> local =
        world.fallible(
            () -> Stack.run(routine, arrays, dtype.isComplex(), index -> place(home, index)));
    List<DenseShard> results = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      Distribution spread = followedBy(home, outputs.get(i).shapeAfter());
      results.add(
          lifted
              ? single(new DenseShard(world, spread, local.get(i)), i)
              : new DenseShard(world, spread, local.get(i)));
    }
    return results;
  }

  /** Sends a stack of one from rank 0 straight to where the result belongs. */
  private DenseShard single(DenseShard result, int i) {
    Output output = outputs.get(i);
    Distribution target =
        target(
            i,
            Distribution.split(
                world.size(), 0, output.shape().isEmpty() ? new long[] {1} : output.shapeAfter()));
    DenseShard moved = result.movedTo(Distributions.insertAxis(target, 0, 1));
    return new DenseShard(world, target, moved.array().select(0, 0));
  }

  private List<DenseShard> byRows(Routine.Qr qr) {
    Distribution rows = byRows(columns());
    Strided mine = a.movedTo(rows).array().reshape(-1, columns());
    LocalQr factors = Tsqr.factor(qr, CyclicRun.team(world), mine, dtype.isComplex());
    DenseShard r =
        DenseShard.replicated(world, factors.r().reshape(outputs.getFirst().shapeAfter(stack)));
    return qr.withQ()
        ? List.of(
            r, new DenseShard(world, rows, factors.q().reshape(rows.localShape(world.rank()))))
        : List.of(r);
  }

  /** Keeps blocks of rows where they are, and evens out any other distribution. */
  private Distribution byRows(long columns) {
    int ranks = world.size();
    int axis = stack.length;
    Distribution present = a.distribution();
    boolean kept = present.splitAxis().orElse(-1) == axis && present.mesh().ndim() == 1;
    Distribution model = kept ? present : Distribution.split(ranks, axis, a.shape());
    long[] bounds = new long[ranks + 1];
    for (int rank = 0; rank < ranks; rank++) {
      bounds[rank + 1] = bounds[rank] + model.localShape(rank)[axis];
    }
    long[] shape = a.shape();
    shape[axis + 1] = columns;
    Mesh line = Mesh.line(ranks);
    return Distribution.replicated(line, shape).withBlocks(axis, bounds, line.names().getFirst());
  }

  /** Keeps a stack that is cut into whole matrices as it is, and else splits its longest axis. */
  private Distribution stackDistribution() {
    if (world.size() == 1) {
      return Distribution.replicated(1, stack);
    }
    for (DenseShard operand : operands) {
      Distribution present = operand.distribution();
      if (present.placement(stack.length).isWhole()
          && present.placement(stack.length + 1).isWhole()
          && Distributions.replicas(present) == 1) {
        return Distribution.of(present.mesh(), present.placements().subList(0, stack.length));
      }
    }
    int longest = 0;
    for (int axis = 1; axis < stack.length; axis++) {
      longest = stack[axis] > stack[longest] ? axis : longest;
    }
    return Distribution.split(world.size(), longest, stack);
  }

  /** Returns where a result belongs, given where it could stay. */
  private Distribution target(int i, Distribution present) {
    boolean isQ = routine instanceof Routine.Qr && i == 1 && stack.length == 0;
    if (world.size() == 1 && !isQ) {
      return present;
    }
    long[] shape = outputs.get(i).shapeAfter(stack);
    boolean replicated = world.size() > 1 && operands.stream().allMatch(Value::isReplicated);
    if (isQ && !replicated) {
      return byRows(shape[1]);
    }
    boolean small = shape.length < 2 || Axes.size(shape) <= MOST_REPLICATED || isPromised(shape);
    return replicated || (stack.length == 0 && small)
        ? Distribution.replicated(world.size(), shape)
        : present;
  }

  private boolean isPromised(long[] shape) {
    if (routine instanceof Routine.LuFactor || Math.min(shape[0], shape[1]) > MOST_PROMISED) {
      return false;
    }
    int copies = routine instanceof Routine.Eigh || routine instanceof Routine.Svd ? 4 : 3;
    long bytes = Axes.size(shape) * dtype.promote(DType.FLOAT64).byteSize();
    return copies * bytes <= Machines.of(world).memoryBytes();
  }

  private long[] place(Distribution home, long[] local) {
    long[] index = new long[stack.length];
    Arrays.setAll(index, axis -> home.indices(world.rank(), axis).global(local[axis]));
    return index;
  }

  private static Distribution followedBy(Distribution stack, long[] extents) {
    List<Placement> placements = new ArrayList<>(stack.placements());
    for (long extent : extents) {
      placements.add(Placement.whole(extent));
    }
    return Distribution.of(stack.mesh(), placements);
  }

  private long rows() {
    return a.extent(stack.length);
  }

  private long columns() {
    return a.extent(stack.length + 1);
  }

  private long sides() {
    return operands.getLast().extent(stack.length + 1);
  }
}
