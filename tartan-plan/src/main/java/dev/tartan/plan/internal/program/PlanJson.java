package dev.tartan.plan.internal.program;

import static java.util.stream.Collectors.joining;

import dev.tartan.plan.internal.Problem;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes a plan as JSON. */
public final class PlanJson {
  private PlanJson() {}

  static String of(Program program) {
    Problem problem = program.problem();
    return """
        {
          "spec": %s,
          "ranks": %s,
          "flops": %s,
          %s,
          "steps": [
        %s
          ]
        }\
        """
        .formatted(
            quote(problem.equation().spec()),
            problem.machine().ranks(),
            number(program.flops()),
            costs(program.stages(), ",\n  "),
            Section.of(program).stream().map(PlanJson::step).collect(joining(",\n")));
  }

  private static String step(Section section) {
    String stages =
        IntStream.range(0, section.stages().size())
            .mapToObj(i -> stage(section.stages().get(i), section.actions().get(i)))
            .collect(joining(",\n"));
    return """
            {
              "spec": %s,
              "layout": %s,
              "rounds": %s,
              "flops": %s,
              %s,
              "stages": [
        %s
              ]
            }\
        """
        .formatted(
            quote(section.title()),
            quote(section.layout()),
            section.rounds(),
            number(section.flops()),
            costs(section.stages(), ",\n      "),
            stages);
  }

  private static String stage(Stage stage, String action) {
    String kind = stage.kind().name().toLowerCase(Locale.ROOT);
    return "        {\"kind\": %s, \"action\": %s, %s}"
        .formatted(quote(kind), quote(action), costs(List.of(stage), ", "));
  }

  private static String costs(List<Stage> stages, String separator) {
    return String.join(
        separator,
        "\"seconds\": " + number(Stage.seconds(stages)),
        "\"maxBytesReceivedPerRank\": " + number(Math.ceil(Stage.bytesReceived(stages))),
        "\"peakBytesPerRank\": " + number(Math.ceil(Stage.peakBytes(stages))));
  }

  /** Whole numbers are written as such, and JSON has no infinity. */
  private static String number(double value) {
    boolean whole = value == Math.rint(value) && value < 0x1p63;
    return whole ? Long.toString((long) value) : Double.toString(Math.min(value, Double.MAX_VALUE));
  }

  /** Escapes all but printable ASCII, so that the text survives any encoding of the output. */
  public static String quote(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? "\\u%04x".formatted(c)
                    : Character.toString(c))
        .collect(joining("", "\"", "\""));
  }
}
