package dev.tartan.plan.internal.program;

import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a plan as a table, with a row for each stage. */
public final class PlanTable {
  private static final String INDENT = "    ";
  private static final String CELL = " %10s";

  private final @Nullable List<Double> measured;
  private final int width;
  private final List<String> lines = new ArrayList<>();

  private PlanTable(List<Section> sections, @Nullable List<Double> measured) {
    this.measured = measured;
    this.width =
        INDENT.length()
            + sections.stream()
                .flatMap(section -> section.actions().stream())
                .mapToInt(String::length)
                .reduce("total, 1.00 Gflop".length(), Math::max);
  }

  /** The table of predictions. */
  public static String predicted(Program program) {
    List<Section> sections = Section.of(program);
    return new PlanTable(sections, null).write(program, sections, 0);
  }

  /** The table with the measured time of each stage, and of the whole, beside its prediction. */
  public static String compared(Program program, List<Double> seconds, double total) {
    List<Section> sections = Section.of(program);
    return new PlanTable(sections, seconds).write(program, sections, total);
  }

  private String write(Program program, List<Section> sections, double totalSeconds) {
    Problem problem = program.problem();
    int ranks = problem.machine().ranks();
    lines.add(
        "einsum %s on %s (%s)"
            .formatted(
                Subscripts.quote(problem.equation().spec()),
                ranks == 1 ? "1 rank" : ranks + " ranks",
                problem.arithmetic().description()));
    row(INDENT + "per rank", "received", "memory", "predicted", "measured");
    int position = 0;
    for (int number = 0; number < sections.size(); number++) {
      Section section = sections.get(number);
      lines.add("step " + (number + 1) + ": " + section.title() + " " + section.layout());
      for (int i = 0; i < section.stages().size(); i++) {
        Stage stage = section.stages().get(i);
        double seconds = measured == null ? 0 : measured.get(position++);
        row(INDENT + section.actions().get(i), List.of(stage), seconds);
      }
    }
    row("total, " + Units.flops(program.flops()), program.stages(), totalSeconds);
    return String.join("\n", lines);
  }

  private void row(String text, List<Stage> stages, double measuredSeconds) {
    row(
        text,
        Units.bytes(Stage.bytesReceived(stages)),
        Units.bytes(Stage.peakBytes(stages)),
        Units.seconds(Stage.seconds(stages)),
        Units.seconds(measuredSeconds));
  }

  private void row(String text, String received, String memory, String predicted, String actual) {
    lines.add(
        ("%-" + width + "s" + CELL.repeat(3)).formatted(text, received, memory, predicted)
            + (measured == null ? "" : CELL.formatted(actual)));
  }
}
