package dev.tartan.internal.exec.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.records.Operators;
import dev.tartan.array.internal.records.RecordContraction;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.BoundedCache;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Freedom;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs an einsum over records on one rank. The ordinary planner maps it as if each record were one
 * wide number, and every field then moves as that plan says.
 */
public final class RecordEvaluation {
  /** How much slower a user's functions of records are than the dense kernel, roughly. */
  private static final double FLOP_COST = 30;

  /** A label that no equation has. */
  private static final int MEMBER = -1;

  private static final BoundedCache<Key, Program> PLANS = new BoundedCache<>(256);

  private record Key(Spec spec, List<Storage> operands, Arithmetic arithmetic, Machine machine) {
    /** The budget is unlimited, so no step has rounds. */
    Program plan() {
      Equation equation =
          Equation.of(spec, operands.stream().map(each -> each.distribution().shape()).toList());
      return Planner.plan(
          new Problem(
              equation, operands, arithmetic, Problem.Output.PLAIN, machine, Long.MAX_VALUE));
    }
  }

  private final RankWorld world;
  private final Shards shards;
  private final List<List<Value>> operands;
  private final List<Scalar> zeros;
  private final RecordContraction kernel;
  private final Program program;

  /** Prepares for operands whose fields are aligned, and whose fills are the zero. */
  public RecordEvaluation(Spec spec, Operators ring, List<List<Value>> operands) {
    this.world = (RankWorld) operands.getFirst().getFirst().world();
    this.shards = new Shards(world);
    this.operands = operands;
    this.zeros = ring.zeros();
    this.kernel = new RecordContraction(ring);
    int bytes = ring.type().dtypes().stream().mapToInt(DType::byteSize).sum();
    Freedom freedom = ReproducibleSum.isEnabled() ? Freedom.WHOLE_SUMS : Freedom.ANY_ORDER;
    List<Storage> storages =
        operands.stream().map(fields -> Plans.storage(fields.getFirst(), bytes, false)).toList();
    this.program =
        PLANS.get(
            new Key(
                spec,
                storages,
                new Arithmetic("records", bytes, FLOP_COST, freedom),
                Machines.of(world)),
            Key::plan);
  }

  /** Returns the result's fields, which if sparse may store different entries. Collective. */
  public List<Value> run() {
    world.expectThroughout(Double.MAX_VALUE);
    Step last = program.steps().getLast();
    List<Value> fields = new ArrayList<>();
    for (Term product : compute(last)) {
      fields.add(finish(product, last.result().distribution(), zeros.get(fields.size())));
    }
    return fields;
  }

  private List<Term> compute(Step step) {
    return Temporaries.freed(
        () -> {
          List<List<Term>> inputs = step.feeds().stream().map(feed -> input(feed.value())).toList();
          List<List<Term>> fed = inputs.stream().<List<Term>>map(_ -> new ArrayList<>()).toList();
          for (int field = 0; field < zeros.size(); field++) {
            List<Feeder.Input> sources = new ArrayList<>();
            for (List<Term> input : inputs) {
              sources.add(new Feeder.Input(input.get(field), null));
            }
            List<Term> arrived = new Feeder(shards, step, sources).fetchAll();
            for (int position = 0; position < arrived.size(); position++) {
              fed.get(position).add(arrived.get(position));
            }
          }
          List<Term> partial = contract(fed, step);
          return step.reduction().isNeeded()
              ? contract(List.of(stacked(partial, step.reduction())), step)
              : partial;
        });
  }

  private List<Term> input(Operand value) {
    int[] labels = value.labels().toArray();
    return value.id() < operands.size()
        ? operands.get(value.id()).stream().map(field -> Shards.of(field, labels)).toList()
        : compute(program.steps().get(value.id() - operands.size()));
  }

  private List<Term> contract(List<List<Term>> factors, Step step) {
    Operand result = step.result();
    return world.fallible(
        () ->
            Temporaries.freed(
                () -> kernel.of(factors, result.labels().toArray(), result.storage().sparse())));
  }

  /** The group's partial results for this rank's part of their sum, along a new first axis. */
  private List<Term> stacked(List<Term> partial, Reduction reduction) {
    int members = reduction.group().parts();
    Placement oneEach =
        Placement.blocks(reduction.partial().mesh(), members, reduction.group().meshAxes());
    Distribution from = Distributions.insertAxis(reduction.partial(), 0, members).with(0, oneEach);
    Distribution to = Distributions.insertAxis(reduction.result(), 0, members);
    return partial.stream().map(field -> shards.move(withMemberAxis(field), from, to)).toList();
  }

  private static Term withMemberAxis(Term field) {
    int[] labels = AxisLists.union(new int[] {MEMBER}, field.labels());
    return field instanceof Term.Sparse sparse
        ? Term.of(EntryList.of(sparse.block()).insertAxis(0).toBlock(), labels)
        : Term.of(Shards.array(field).insertAxis(0), labels);
  }

  private Value finish(Term product, Distribution made, Scalar zero) {
    Finish finish = program.finish();
    Spread spread = finish.spread();
    Term field = product;
    if (spread != null) {
      Term source = shards.move(product, made, spread.product());
      Spreading spreading =
          new Spreading(program.problem().equation().written(), spread.result(), world.rank());
      field =
          finish.sparse()
              ? spreading.sparse(source, null, zero)
              : spreading.dense(source, null, zero);
    }
    if (!finish.sparse()) {
      return new DenseShard(world, finish.distribution(), Shards.array(field));
    }
    Term sparse = field instanceof Term.Sparse ? field : Shards.sparsify(field, zero);
    return SparseShard.of(world, finish.distribution(), Shards.block(sparse), zero);
  }
}
