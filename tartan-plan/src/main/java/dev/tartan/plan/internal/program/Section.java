package dev.tartan.plan.internal.program;

import static java.util.stream.Collectors.joining;

import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * A step or the finish, in the words that both the table and the JSON use.
 *
 * @param actions what each of the stages does
 */
record Section(
    String title,
    String layout,
    long rounds,
    double flops,
    List<Stage> stages,
    List<String> actions) {

  /** One section for each step, and one for the finish if it does anything. */
  static List<Section> of(Program program) {
    Equation equation = program.problem().equation();
    List<Section> sections = new ArrayList<>();
    for (Step step : program.steps()) {
      sections.add(
          new Section(
              title(step, equation),
              layout(step, equation),
              step.rounds().count(),
              step.flops(),
              step.stages(),
              actions(step.stages(), stage -> action(stage, step, equation))));
    }
    List<Stage> stages = program.finish().stages();
    if (!stages.isEmpty()) {
      String layout = "result as " + brief(program.distribution().toString());
      sections.add(
          new Section(
              "finish",
              layout,
              1,
              0,
              stages,
              actions(stages, stage -> finishing(stage, equation))));
    }
    return sections;
  }

  private static List<String> actions(List<Stage> stages, Function<Stage, String> wording) {
    return stages.stream().map(wording).toList();
  }

  private static String title(Step step, Equation equation) {
    return step.feeds().stream()
            .map(Feed::value)
            .filter(value -> value.id() != Operand.MASK)
            .map(value -> equation.name(value.labels()))
            .collect(joining(","))
        + "->"
        + equation.name(step.result().labels());
  }

  private static String layout(Step step, Equation equation) {
    Mapping mapping = step.mapping();
    String cuts =
        mapping.cuts().entrySet().stream()
            .filter(cut -> cut.getValue().parts() > 1)
            .map(cut -> equation.name(cut.getKey()) + " in " + cut.getValue().parts())
            .collect(joining(", "));
    String layout =
        mapping.mesh().size() == 1
            ? "on one rank"
            : "on mesh " + mapping.mesh() + ", " + (cuts.isEmpty() ? "nothing cut" : "cut " + cuts);
    long rounds = step.rounds().count();
    return rounds == 1
        ? layout
        : layout + ", " + rounds + " rounds over " + equation.name(step.rounds().label());
  }

  private static String action(Stage stage, Step step, Equation equation) {
    Reduction reduction = step.reduction();
    return switch (stage.kind()) {
      case MOVE -> move(stage.subject(), step, equation);
      case CONTRACT -> kernel(step) + (step.isMasked() ? ", masked" : "");
      case REDUCE ->
          (reduction.scatters()
                  ? "reduce-scatter "
                      + equation.name(step.result().labels().get(reduction.scatterAxis()))
                  : "all-reduce")
              + along(step.mapping().mesh(), reduction.group().meshAxes());
      case SPREAD, ADD, SPARSIFY -> finishing(stage, equation);
    };
  }

  private static String move(int id, Step step, Equation equation) {
    Feed feed = step.feeds().stream().filter(f -> f.value().id() == id).findFirst().orElseThrow();
    Labels labels = feed.value().labels();
    int operands = equation.operandCount();
    String name =
        id == Operand.MASK
            ? "the mask"
            : id < operands ? "operand " + id : "result of step " + (id - operands + 1);
    Mesh mesh = step.mapping().mesh();
    int[] copies = Distributions.replicaAxes(feed.target());
    String what = (feed.inPanels() ? "panels of " : "") + name + " (" + equation.name(labels) + ")";
    if (feed.reachedBy() >= 0) {
      return "fetch what the entries reach of " + what + ", at most";
    }
    boolean replicates = Placement.blocks(mesh, 0, copies).parts() > 1;
    return (replicates ? "replicate " + what + along(mesh, copies) : "redistribute " + what)
        + (feed.lasting() ? ", and keep it" : "");
  }

  private static String kernel(Step step) {
    long inputs = step.feeds().size() - (step.isMasked() ? 1L : 0L);
    return switch (step.kernel()) {
      case VIEW -> "transposed view";
      case DENSE -> "dense contraction";
      case SPARSE ->
          (inputs > 2 ? "fused sparse contraction" : "sparse contraction")
              + (step.result().storage().sparse()
                  ? " to about %.0f entries".formatted(step.result().storage().entries())
                  : " to dense");
    };
  }

  private static String finishing(Stage stage, Equation equation) {
    if (stage.kind() == Stage.Kind.MOVE) {
      return switch (stage.subject()) {
        case Operand.ADDEND -> "redistribute the addend";
        case Operand.MASK -> "redistribute the mask";
        case Operand.SPREAD -> "redistribute the result";
        default -> "redistribute the product";
      };
    }
    if (stage.kind() == Stage.Kind.SPREAD) {
      return "write " + equation.name(equation.output()) + "->" + equation.name(equation.written());
    }
    return stage.kind() == Stage.Kind.ADD ? "add the scaled addend" : "store as sparse";
  }

  private static String along(Mesh mesh, int[] axes) {
    return " along " + Arrays.stream(axes).mapToObj(mesh.names()::get).collect(joining("+"));
  }

  /** Leaves out long lists of boundaries. */
  private static String brief(String distribution) {
    return distribution.replaceAll("\\[0,[0-9,]{40,}]", "[uneven]");
  }
}
