package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.program.PlanJson;
import dev.tartan.plan.internal.program.Units;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The plan of an einsum with tiled factors. The terms are the factors, in tiles that line up, and
 * then each step's result. With no step, the einsum only transposes.
 */
public record TiledProgram(
    TiledProblem problem,
    Equation equation,
    List<TiledTerm> terms,
    List<Step> steps,
    boolean endsDense)
    implements Plan {
  /** The product of two terms, or of one and the number one if {@code right} is negative. */
  public record Step(int left, int right, Assignment assignment) {}

  /** One line of the printed plan. */
  private record Row(
      String action, double flops, double seconds, double bytesReceived, double peakBytes) {}

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    int factors = problem.factors().size();
    double[] live = new double[terms.size()];
    for (int i = 0; i < factors; i++) {
      TiledProblem.Factor factor = problem.factors().get(i);
      boolean retiled = !terms.get(i).tiling().equals(factor.tiling());
      if (retiled || factor.needsCast()) {
        live[i] = bytes(i) * (retiled && factor.needsCast() ? 2 : 1);
        boolean moves =
            retiled && (factor.tiling() != null || !factor.distribution().isReplicated());
        rows.add(copy((retiled ? "retile " : "cast ") + name(i), bytes(i), moves, sum(live)));
      }
    }
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      Assignment work = step.assignment;
      String action =
          "%s%s->%s, %s, %d matrix products"
              .formatted(
                  name(step.left),
                  step.right < 0 ? "" : "," + name(step.right),
                  name(factors + i),
                  work.result().structure(),
                  work.batchCount());
      rows.add(
          new Row(
              action,
              work.flops(),
              work.seconds(),
              work.bytesReceived(),
              sum(live) + work.peakBytes()));
      live[step.left] = 0;
      live[step.right < 0 ? step.left : step.right] = 0;
      live[factors + i] = bytes(factors + i);
    }
    double result = bytes(terms.size() - 1);
    if (steps.isEmpty()) {
      rows.add(copy("transpose", result, false, sum(live) + result));
    }
    if (endsDense) {
      double dense = Distributions.largestShard(distribution()) * problem.elementBytes();
      rows.add(copy("make dense", dense, true, result + dense));
      result = dense;
    }
    if (problem.adds()) {
      // The product, the scaled addend and their sum.
      rows.add(copy("add", result, true, 3 * result));
    }
    return rows;
  }

  /** A copy between different tiles. At most all of it comes from other ranks, through buffers. */
  private Row copy(String action, double bytes, boolean moves, double held) {
    Machine machine = problem.machine();
    double moved = moves && machine.ranks() > 1 ? bytes : 0;
    return new Row(
        action,
        0,
        machine.seconds(Cost.MEMORY_BYTE, bytes) + machine.seconds(Cost.MOVED_BYTE, moved),
        moved,
        held + 2 * moved);
  }

  private static double sum(double[] values) {
    return Arrays.stream(values).sum();
  }

  private double bytes(int term) {
    return (double) terms.get(term).tiling().mostHeld() * problem.elementBytes();
  }

  private String name(int term) {
    return equation.name(terms.get(term).labels());
  }

  @Override
  public double flops() {
    return rows().stream().mapToDouble(Row::flops).sum();
  }

  @Override
  public double seconds() {
    return rows().stream().mapToDouble(Row::seconds).sum();
  }

  @Override
  public long maxBytesReceivedPerRank() {
    return (long) rows().stream().mapToDouble(Row::bytesReceived).sum();
  }

  @Override
  public long peakBytesPerRank() {
    return (long) rows().stream().mapToDouble(Row::peakBytes).max().orElseThrow();
  }

  @Override
  public Distribution distribution() {
    Distribution chosen = problem.target();
    return chosen != null
        ? chosen
        : Distributions.automatic(problem.machine().ranks(), equation.shape(equation.output()));
  }

  private Row total() {
    return new Row(
        "total",
        flops(),
        seconds(),
        (double) maxBytesReceivedPerRank(),
        (double) peakBytesPerRank());
  }

  @Override
  public String toJson() {
    return "{\"spec\": %s, \"ranks\": %d, \"tiled\": %b, %s, \"steps\": [%s]}"
        .formatted(
            PlanJson.quote(equation.spec()),
            problem.machine().ranks(),
            !endsDense,
            json(total()),
            rows().stream()
                .map(row -> "{\"action\": %s, %s}".formatted(PlanJson.quote(row.action), json(row)))
                .collect(Collectors.joining(", ")));
  }

  private static String json(Row row) {
    return "\"flops\": %s, \"seconds\": %s, \"maxBytesReceivedPerRank\": %d, \"peakBytesPerRank\": %d"
        .formatted(row.flops, row.seconds, (long) row.bytesReceived, (long) row.peakBytes);
  }

  @Override
  public String toString() {
    String format = "%n%12s %10s %10s %10s  %s";
    int ranks = problem.machine().ranks();
    StringBuilder text =
        new StringBuilder(
            "einsum %s in tiles, on %d rank%s"
                .formatted(Subscripts.quote(equation.spec()), ranks, ranks == 1 ? "" : "s"));
    text.append(format.formatted("work", "time", "received", "peak", "step"));
    for (Row row : Stream.concat(rows().stream(), Stream.of(total())).toList()) {
      text.append(
          format.formatted(
              Units.flops(row.flops),
              Units.seconds(row.seconds),
              Units.bytes(row.bytesReceived),
              Units.bytes(row.peakBytes),
              row.action));
    }
    return text.toString();
  }
}
