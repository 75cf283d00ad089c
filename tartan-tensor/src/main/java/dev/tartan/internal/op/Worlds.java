package dev.tartan.internal.op;

import dev.tartan.layout.internal.Distributions;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/** Decides in which world operands of different worlds meet. */
@SuppressWarnings("ReferenceEquality") // Worlds are identities.
public final class Worlds {
  private Worlds() {}

  /**
   * Returns the operands in one world. That is the world of an operand on whose ranks the others
   * are replicated, or else the largest, if the others are whole on each of its ranks. Collective
   * only in the second case, where the ranks compare their copies.
   */
  public static List<Value> common(List<Value> operands) {
    return meet(operands, true);
  }

  /** As {@link #common}, for planning: no copies are compared, so it is not collective. */
  public static List<Value> presumed(List<Value> operands) {
    return meet(operands, false);
  }

  private static List<Value> meet(List<Value> operands, boolean compares) {
    // By index, since an iterator shows in the time of a small operation.
    for (int i = 1; i < operands.size(); i++) {
      Value operand = operands.get(i);
      if (operand.world() != operands.getFirst().world()) {
        Ranks host = host(operands, operand, compares);
        return operands.stream()
            .map(
                each ->
                    each.world() == host
                        ? each
                        : visit(each, host, compares && !isPresentIn(each, host)))
            .toList();
      }
    }
    return operands;
  }

  /** Returns a value that is whole on this rank as one of another world. */
  public static Value visit(Value guest, Ranks host, boolean compared) {
    return new Visit(compared).on(host, List.of(guest)).getFirst();
  }

  private static Ranks host(List<Value> operands, Value stranger, boolean compares) {
    for (Value candidate : operands) {
      if (operands.stream().allMatch(operand -> isPresentIn(operand, candidate.world()))) {
        return candidate.world();
      }
    }
    Ranks largest =
        operands.stream().map(Value::world).max(Comparator.comparingInt(Ranks::size)).orElseThrow();
    for (Value operand : operands) {
      // Whether a smaller world's tensor is whole can differ between ranks, so they must all ask.
      boolean mayVisit = operand.world().size() < largest.size() && (compares || isWhole(operand));
      if (!isPresentIn(operand, largest) && !mayVisit) {
        throw refusal(operands.getFirst().world(), stranger.world());
      }
    }
    return largest;
  }

  public static boolean isWhole(Value value) {
    return Distributions.isWholeOnEveryRank(value.distribution());
  }

  public static IllegalArgumentException refusal(Ranks one, Ranks another) {
    return new IllegalArgumentException(
        ("the operands belong to different worlds, %s and %s; move one with Layouts.toSubworld or"
                + " Layouts.toWorld, or replicate it on all of the other's ranks")
            .formatted(one, another));
  }

  private static boolean isPresentIn(Value value, Ranks host) {
    Ranks home = value.world();
    // Unrelated worlds share only the calling rank: others may hold other values.
    return home == host
        || (value.isReplicated()
            && (home.root() == host.root()
                ? new HashSet<>(home.members()).containsAll(host.members())
                : host.size() == 1));
  }
}
