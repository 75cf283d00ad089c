package dev.tartan.internal.trace;

import dev.tartan.array.internal.ByteSize;
import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.HaloPlan;
import dev.tartan.layout.internal.TransferCost;
import dev.tartan.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a program is forecast to do in one step.
 *
 * @param exchanges the collectives that can be foreseen; primitives such as sort add their own
 * @param bytesReceived by the rank that receives most in them
 * @param peakBytes of the dense tensors that the step makes, on the fullest rank
 */
public record Report(int loops, int exchanges, long bytesReceived, long peakBytes, String text) {
  static Report of(Program program) {
    return new Writer().write(program);
  }

  private static final class Writer {
    private final StringBuilder text = new StringBuilder();
    private final List<Recorded> partials = new ArrayList<>();
    private final Map<Recorded, Double> live = new HashMap<>();
    private final Map<Recorded, Fitting.Rim> rims = new HashMap<>();
    private int loops;
    private int exchanges;
    private double received;
    private double peak;

    Report write(Program program) {
      for (Program.Step step : program.steps) {
        if (!Collections.disjoint(partials, step.unit().reads())) {
          combine();
        }
        double scratch =
            step.unit() instanceof Loop loop
                ? describe(loop)
                : describe(((Unit.Single) step.unit()).node());
        account(step, scratch);
      }
      combine();
      text.append(
          "%d %s, %d %s, %s received and %s at the peak, for each rank"
              .formatted(
                  loops,
                  loops == 1 ? "loop" : "loops",
                  exchanges,
                  exchanges == 1 ? "exchange" : "exchanges",
                  ByteSize.describe((long) received),
                  ByteSize.describe((long) peak)));
      return new Report(loops, exchanges, (long) received, (long) peak, text.toString());
    }

    private void account(Program.Step step, double scratch) {
      boolean isView =
          step.unit() instanceof Unit.Single single
              && Fusibility.isView(single.node())
              && !(single.node().primitive instanceof View.Roll);
      Recorded first = step.unit().reads().isEmpty() ? null : step.unit().reads().getFirst();
      if (first != null
          && step.dying().contains(first)
          && (isView || (step.unit() instanceof Loop loop && loop.update() != null))
          && live.containsKey(first)) {
        live.put(step.unit().writes().getFirst(), live.remove(first));
      } else if (!isView) {
        step.unit().writes().stream()
            .filter(value -> !value.isSparse())
            .forEach(value -> live.put(value, value.shardBytes()));
      }
      peak =
          Math.max(peak, scratch + live.values().stream().mapToDouble(Double::doubleValue).sum());
      step.dying().forEach(live::remove);
    }

    private double describe(Loop loop) {
      Fitting fitting =
          Fitting.of(loop, loop.reads().stream().map(Value::distribution).toList()).orElse(null);
      if (fitting == null) {
        return loop.members.stream()
            .mapToDouble(
                node -> describe(node) + (Fusibility.isView(node) ? 0 : node.result().shardBytes()))
            .sum();
      }
      double scratch = 0;
      for (Map.Entry<Recorded, Fitting.Rim> each : fitting.rims().entrySet()) {
        scratch += halo(each.getKey(), each.getValue());
      }
      for (int i = 0; i < loop.inputs.size(); i++) {
        Fetch fetch = fitting.fetches().get(i);
        Recorded value = loop.inputs.get(i).value();
        if (fetch.moves()) {
          scratch +=
              move(value, Slicing.distribution(value.distribution(), fetch.box()), fetch.target());
        }
      }
      loops++;
      String work =
          loop.members.stream()
              .filter(Fusibility::isComputable)
              .map(node -> node.primitive.name())
              .collect(Collectors.joining(" "));
      line("loop", "%s over %s: %s".formatted(types(loop.writes()), fitting.space(), work));
      partials.addAll(Program.partials(loop));
      return scratch;
    }

    private double halo(Recorded value, Fitting.Rim needed) {
      Fitting.Rim before = rims.get(value);
      Fitting.Rim rim = rims.merge(value, needed, Fitting.Rim::and);
      if (!rim.equals(before)) {
        double padded =
            new HaloPlan(value.distribution(), rim.widths(), rim.wraps()).largestPadded();
        exchange(
            "halo of widths " + rim.widths() + " round " + value.type(),
            Math.max(0, padded * value.dtype().byteSize() - value.shardBytes()));
      }
      // The caller's tensors have no room for a rim, so they are copied.
      return value.node == null ? value.shardBytes() : 0;
    }

    private double move(Recorded value, Distribution from, Distribution to) {
      double elements = value.isSparse() ? 0 : TransferCost.maxReceived(from, to);
      if (elements == 0 && !value.isSparse()) {
        return 0;
      }
      exchange(value.type() + " to " + to, elements * value.dtype().byteSize());
      return Distributions.largestShard(to) * value.dtype().byteSize();
    }

    private double describe(Node node) {
      if (node.primitive instanceof Move move) {
        Recorded operand = node.operands.getFirst();
        move(operand, operand.distribution(), move.target());
        return 0;
      }
      line(
          Fusibility.isView(node) ? "view" : "call",
          types(node.results) + ": " + node.primitive.name());
      if (!(node.primitive instanceof Contract contract) || !Fusibility.isDense(node)) {
        return 0;
      }
      Plan plan = Plans.of(contract, List.copyOf(node.operands));
      if (plan.maxBytesReceivedPerRank() > 0) {
        exchange("within the einsum", (double) plan.maxBytesReceivedPerRank());
      }
      return Math.max(0, (double) plan.peakBytesPerRank() - node.result().shardBytes());
    }

    private void combine() {
      if (!partials.isEmpty()) {
        exchange(
            "combine " + types(partials),
            partials.stream().mapToDouble(Recorded::shardBytes).sum());
        partials.clear();
      }
    }

    private void exchange(String what, double bytes) {
      exchanges++;
      received += bytes;
      line("exchange", what + ", " + ByteSize.describe((long) bytes));
    }

    private void line(String kind, String detail) {
      text.append("%-9s %s\n".formatted(kind, detail));
    }

    private static String types(List<Recorded> values) {
      return values.stream()
          .map(value -> value.type().toString())
          .collect(Collectors.joining(", "));
    }
  }
}
