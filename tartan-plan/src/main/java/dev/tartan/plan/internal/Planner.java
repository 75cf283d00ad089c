package dev.tartan.plan.internal;

import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.Freedom;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.program.Units;
import dev.tartan.plan.internal.sequence.KernelCost;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.sequence.Sequencer;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans an einsum: first the order of its products, then one product after another, each from where
 * the earlier ones left its inputs. A plan is a pure function of its {@link Problem}.
 */
public final class Planner {
  private final Problem problem;
  private final List<Operand> operands;
  private final @Nullable Operand mask;
  private final List<Product> products;

  private Planner(Problem problem) {
    this.problem = problem;
    Equation equation = problem.equation();
    this.operands =
        IntStream.range(0, equation.operandCount())
            .mapToObj(id -> new Operand(id, equation.input(id), problem.operands().get(id)))
            .toList();
    // A mask with more axes than the product waits for the finish.
    Storage maskStorage = equation.spreads() ? null : problem.output().mask();
    this.mask =
        maskStorage == null ? null : new Operand(Operand.MASK, equation.output(), maskStorage);
    this.products =
        Sequencer.sequence(
            equation,
            operands.stream().map(Operand::term).toList(),
            mask != null && problem.output().hasPattern() ? mask.term() : null,
            problem.wantsSparseProduct(),
            new KernelCost(machineForOrder(problem), problem.arithmetic()));
  }

  /**
   * The order of the products shows in the bits, so reproducible mode keeps the machine out of it.
   */
  private static Machine machineForOrder(Problem problem) {
    return problem.arithmetic().freedom() == Freedom.ANY_ORDER
        ? problem.machine()
        : new Machine(1, 1, Long.MAX_VALUE, Costs.DEFAULT);
  }

  /**
   * The fastest plan within the memory budget.
   *
   * @throws IllegalArgumentException if none fits; the message says what is needed
   */
  public static Program plan(Problem problem) {
    return LastingCopies.added(new Planner(problem).fastestThatFits());
  }

  /** For every step, each way to run it that the planner weighs, as part of a whole plan. */
  public static List<Program> candidates(Problem problem) {
    Planner planner = new Planner(problem);
    List<Step> chosen = planner.complete(List.of(), Double.MAX_VALUE, false).steps();
    List<Program> programs = new ArrayList<>();
    for (int position = 0; position < chosen.size(); position++) {
      for (Step step : new StepSearch(planner.taskAfter(chosen.subList(0, position))).all()) {
        List<Step> start = new ArrayList<>(chosen.subList(0, position));
        start.add(step);
        programs.add(LastingCopies.added(planner.complete(start, Double.MAX_VALUE, false)));
      }
    }
    return programs;
  }

  /** The same steps, with the times that other costs predict. */
  public static Program reprice(Program program, Costs costs) {
    Planner planner = new Planner(program.problem());
    Problem problem = program.problem().at(costs);
    List<Step> steps = new ArrayList<>();
    for (Step step : program.steps()) {
      Task task = planner.taskAfter(steps).of(problem);
      steps.add(StepWriter.write(task, step.mapping(), step.reduction(), step.rounds()));
    }
    return new Program(problem, List.copyOf(steps), FinishWriter.write(problem, steps.getLast()));
  }

  /**
   * Steps are chosen one at a time, so a fast one may leave too little for the next. Then frugal
   * steps are tried, and last the plans that ignore time, whose need the error can state as enough.
   */
  private Program fastestThatFits() {
    long budget = problem.memoryBytes();
    long needed = Long.MAX_VALUE;
    for (long aim : new long[] {budget, 0}) {
      for (boolean frugal : products.size() == 1 ? List.of(false) : List.of(false, true)) {
        Program program = complete(List.of(), (double) aim, frugal);
        if (program.peakBytesPerRank() <= budget) {
          return program;
        }
        needed = aim == 0 ? Math.min(needed, program.peakBytesPerRank()) : needed;
      }
    }
    boolean densifies =
        !problem.hasSparseResult()
            && problem.equation().written().count() > 0
            && problem.operands().stream().anyMatch(Storage::sparse);
    String advice = densifies ? "; the result is dense, and sparseOutput() may need less" : "";
    throw problem
        .equation()
        .error(
            "no plan fits in memory: it needs %s bytes (%s) per rank, but the budget is %s bytes (%s)%s"
                .formatted(
                    needed,
                    Units.bytes((double) needed),
                    budget,
                    Units.bytes((double) budget),
                    advice));
  }

  private Program complete(List<Step> start, double budget, boolean frugal) {
    List<Step> steps = new ArrayList<>(start);
    while (steps.size() < products.size()) {
      steps.add(new StepSearch(taskAfter(steps)).best(budget, frugal));
    }
    return new Program(problem, List.copyOf(steps), FinishWriter.write(problem, steps.getLast()));
  }

  private Task taskAfter(List<Step> steps) {
    int count = operands.size();
    Product product = products.get(steps.size());
    List<Operand> inputs = new ArrayList<>();
    for (Term input : product.inputs()) {
      inputs.add(value(input.id(), steps));
    }
    boolean last = steps.size() == products.size() - 1;
    if (last && mask != null) {
      inputs.add(mask);
    }
    double held = 0;
    for (Product waiting : products.subList(steps.size(), products.size())) {
      for (Term input : waiting.inputs()) {
        int maker = input.id() - count;
        held +=
            maker >= 0 && maker < steps.size()
                ? steps.get(maker).result().storage().shardBytes()
                : 0;
      }
    }
    return new Task(problem, product, inputs, count + steps.size(), last, held, outlook(steps));
  }

  /** The outlook for the result of the step that follows {@code steps}. */
  private Outlook outlook(List<Step> steps) {
    int count = operands.size();
    List<Labels> later = new ArrayList<>();
    List<Operand> partners = new ArrayList<>();
    int carrier = count + steps.size();
    for (int position = steps.size() + 1; position < products.size(); position++) {
      List<Integer> ids = products.get(position).inputs().stream().map(Term::id).toList();
      if (ids.contains(carrier)) {
        if (later.isEmpty()) {
          ids.stream()
              .filter(id -> id < count + steps.size())
              .forEach(id -> partners.add(value(id, steps)));
        }
        later.add(products.get(position).output());
        carrier = count + position;
      }
    }
    return new Outlook(later, partners);
  }

  private Operand value(int id, List<Step> steps) {
    return id < operands.size() ? operands.get(id) : steps.get(id - operands.size()).result();
  }
}
