package dev.tartan.cli;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.internal.exec.contract.Machines;
import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.Scenario;
import dev.tartan.plan.internal.cost.Machine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints the plan of an einsum whose operands are only described. */
@Command(name = "plan", description = "Plans an einsum without data, for any number of ranks.")
final class PlanCommand implements Callable<Integer> {
  private static final int MOST_RANKS = 1 << 20;

  @Spec @Nullable CommandSpec command;

  @Parameters(paramLabel = "SPEC", description = "The subscripts, such as 'ik,kj->ij'.")
  String spec = "";

  @Option(
      names = "--sizes",
      required = true,
      split = ",",
      parameterConsumer = NamedCounts.class,
      paramLabel = "INDEX=N",
      description = "The size of each index.")
  Map<String, Long> sizes = new LinkedHashMap<>();

  @Option(
      names = "--ranks",
      required = true,
      paramLabel = "P",
      description = "The number of ranks.")
  int ranks = 1;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The threads of each rank; 1 by default.")
  int threads = 1;

  @Option(
      names = "--dtype",
      paramLabel = "T",
      description = "The element type; float64 by default.")
  DType dtype = DType.FLOAT64;

  @Option(names = "--semiring", paramLabel = "NAME", description = "plus-times by default.")
  String semiring = Semiring.PLUS_TIMES.name();

  @Option(
      names = "--nnz",
      split = ",",
      parameterConsumer = NamedCounts.class,
      paramLabel = "OPERAND=N",
      description =
          "Makes an operand sparse with N entries. Name it by its position, from 0, or by its indices.")
  Map<String, Long> entries = new LinkedHashMap<>();

  @Option(
      names = "--memory",
      converter = Size.class,
      paramLabel = "SIZE",
      description = "The budget of each rank beyond the operands, such as 4G; none by default.")
  @Nullable Long memory;

  @Option(names = "--json", description = "Prints JSON in place of a table.")
  boolean json;

  @Override
  public Integer call() {
    requireCount("--ranks", ranks);
    requireCount("--threads", threads);
    Semiring ring = Semiring.named(semiring);
    Machine machine = new Machine(ranks, threads, Long.MAX_VALUE, Machines.savedCosts());
    Problem problem =
        new Scenario(spec, sizes, Scenario.byPosition(spec, entries))
            .on(machine, Plans.arithmetic(SemiringOps.of(ring).computeType(dtype), ring));
    Plan plan = Planner.plan(problem.within(memory == null ? Long.MAX_VALUE : memory));
    line().getOut().println(json ? plan.toJson() : plan.toString());
    return 0;
  }

  private CommandLine line() {
    return requireNonNull(command).commandLine();
  }

  private void requireCount(String option, int count) {
    if (count < 1 || count > MOST_RANKS) {
      throw new ParameterException(
          line(), option + " must be from 1 to " + MOST_RANKS + ", not " + count);
    }
  }
}
