package dev.tartan.internal.exec.dense.linalg;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.linalg.internal.Cycle;
import dev.tartan.linalg.internal.Cyclic;
import dev.tartan.linalg.internal.Engines;
import dev.tartan.linalg.internal.Output;
import dev.tartan.linalg.internal.Routine;
import dev.tartan.linalg.internal.Stack;
import dev.tartan.linalg.internal.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs a routine with all ranks on each matrix of a stack in turn. */
final class CyclicRun implements Engines.Operands {
  /** The engines send messages, which must not meet the user's. */
  private record PrivateTeam(Team team) implements RankWorld.Resource {
    @Override
    public void close() {
      team.comm().close();
    }
  }

  private final Routine routine;
  private final boolean complex;
  private final List<DenseShard> operands;
  private final List<Output> outputs;
  private final RankWorld world;
  private final long[] stack;
  private final long[] index;
  private final int block;

  CyclicRun(Routine routine, boolean complex, List<DenseShard> operands, List<Output> outputs) {
    this.routine = routine;
    this.complex = complex;
    this.operands = operands;
    this.outputs = outputs;
    DenseShard a = operands.getFirst();
    world = a.world();
    stack = Arrays.copyOf(a.shape(), a.ndim() - 2);
    index = new long[stack.length];
    block = Engines.blockSize(routine, (int) a.extent(a.ndim() - 1), world.size());
  }

  /** Collective. */
  static Team team(RankWorld world) {
    Communicator comm = world.meet();
    return world.size() == 1
        ? new Team(comm)
        : world.attachment(PrivateTeam.class, _ -> new PrivateTeam(new Team(comm.duplicate())))
            .team;
  }

  /** Collective. */
  List<DenseShard> run() {
    if (stack.length == 0) {
      return runOne();
    }
    List<DenseShard> results = new ArrayList<>();
    do {
      try (MemoryScope scope = MemoryScope.open()) {
        List<DenseShard> parts = runOne();
        for (int i = 0; i < parts.size(); i++) {
          if (results.size() == i) {
            results.add(stackOf(parts.get(i)));
            var _ = scope.keep(results.get(i).array());
          }
          Strided place = results.get(i).array();
          for (long at : index) {
            place = place.select(0, at);
          }
          place.copyFrom(parts.get(i).array());
        }
      } catch (IllegalArgumentException e) {
        throw Stack.refusal(index, e);
      }
    } while (advance());
    return results;
  }

  @Override
  public Cyclic matrix(int operand, boolean overwritten) {
    return fromRowsOf(current(operand).transposed(1, 0), overwritten);
  }

  @Override
  public Cyclic transposed() {
    return fromRowsOf(current(0), true);
  }

  /** The rows of a matrix's transpose, in row-major order, are its columns as BLAS wants them. */
  private Cyclic fromRowsOf(DenseShard transposed, boolean overwritten) {
    Distribution dealt = dealt(0, transposed.shape());
    boolean inPlace = !overwritten && transposed.distribution().equals(dealt);
    Strided columns = (inPlace ? transposed : transposed.copiedTo(dealt)).array().transpose();
    Cycle cycle = new Cycle((int) transposed.extent(0), block, world.size());
    Cyclic matrix = Cyclic.of(team(world), cycle, columns, complex, false);
    if (!inPlace && columns.dtype() != matrix.array().dtype()) {
      columns.release();
    }
    return matrix;
  }

  @Override
  public Cyclic whole(int operand) {
    Strided all = DenseShard.of(current(operand).replicate()).array();
    Cyclic whole = world.fallible(() -> Cyclic.whole(all, complex));
    world.meet();
    return whole;
  }

  @Override
  public Cyclic rightSides() {
    int last = operands.size() - 1;
    return operands.get(last).extent(stack.length + 1) <= block ? whole(last) : matrix(last, true);
  }

  private List<DenseShard> runOne() {
    List<Cyclic> computed = Engines.run(routine, team(world), this);
    List<DenseShard> results = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      Output output = outputs.get(i);
      Strided array = output.view(computed.get(i));
      results.add(
          computed.get(i).isWhole()
              ? DenseShard.replicated(world, array)
              : new DenseShard(
                  world, dealt(output.transposed() ? 0 : 1, output.shapeAfter()), array));
    }
    return results;
  }

  private DenseShard current(int operand) {
    Value matrix = operands.get(operand);
    for (long at : index) {
      matrix = matrix.select(0, at);
    }
    return DenseShard.of(matrix);
  }

  private DenseShard stackOf(DenseShard model) {
    Distribution distribution = model.distribution();
    for (int axis = 0; axis < stack.length; axis++) {
      distribution = Distributions.insertAxis(distribution, axis, stack[axis]);
    }
    return DenseShard.empty(world, distribution, model.dtype());
  }

  private Distribution dealt(int axis, long[] shape) {
    Mesh line = Mesh.line(world.size());
    return Distribution.replicated(line, shape).withCyclic(axis, block, line.names().getFirst());
  }

  private boolean advance() {
    for (int axis = index.length - 1; axis >= 0; axis--) {
      if (++index[axis] < stack[axis]) {
        return true;
      }
      index[axis] = 0;
    }
    return false;
  }
}
