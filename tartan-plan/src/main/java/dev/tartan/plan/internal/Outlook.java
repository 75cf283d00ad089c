package dev.tartan.plan.internal;

import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.spec.Labels;
import java.util.List;

/**
 * What later steps will do with an intermediate. Steps are mapped one at a time, and this keeps one
 * from gaining a little by a cut that costs its successors an exchange.
 *
 * @param later the labels of each result that it goes into, up to the einsum's own
 * @param partners the tensors that it will be multiplied with and whose place is known
 */
record Outlook(List<Labels> later, List<Operand> partners) {
  /** About what the cuts of {@code result} will cost later. */
  double seconds(Operand result, Machine machine) {
    Labels cut = cutLabels(result);
    if (cut.count() == 0) {
      return 0;
    }
    double bytes = result.storage().shardBytes();
    double seconds = 0;
    int served = 0;
    while (served < later.size() && later.get(served).containsAll(cut)) {
      served++;
    }
    if (served < later.size()) {
      // The exchange at the end of a cut is shared by all steps that follow the cut.
      seconds += exchange(bytes, machine) / (1 + served);
    }
    for (Operand partner : partners) {
      Labels other = cutLabels(partner);
      if (other.count() > 0 && !other.sameSet(cut)) {
        seconds += exchange(Math.min(bytes, partner.storage().shardBytes()), machine);
      }
    }
    return seconds;
  }

  private static double exchange(double bytes, Machine machine) {
    return machine.latency(1) + machine.seconds(Cost.MOVED_BYTE, bytes);
  }

  private static Labels cutLabels(Operand value) {
    Labels labels = value.labels();
    return labels.filter(
        label -> value.distribution().placement(labels.indexOf(label)).parts() > 1);
  }
}
