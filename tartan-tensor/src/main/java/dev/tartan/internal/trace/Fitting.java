package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.internal.exec.Placements;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A loop fitted to where its operands lie. It follows from facts that all ranks share.
 *
 * @param results where each stored value lies, which is where eager evaluation would leave it
 * @param stores how the loop reaches each of them
 */
record Fitting(
    Distribution space,
    List<Fetch> fetches,
    Map<Recorded, Rim> rims,
    List<Distribution> results,
    List<Fetch> stores) {
  /** One exchange that serves all shifted reads of a tensor. */
  record Rim(List<Long> widths, List<Boolean> wraps) {
    static Rim of(Fetch fetch) {
      return new Rim(
          Lists.of(requireNonNull(fetch.rim())),
          IntStream.range(0, fetch.wraps().length).mapToObj(axis -> fetch.wraps()[axis]).toList());
    }

    Rim and(Rim other) {
      return new Rim(
          IntStream.range(0, widths.size())
              .mapToObj(axis -> Math.max(widths.get(axis), other.widths.get(axis)))
              .toList(),
          IntStream.range(0, wraps.size())
              .mapToObj(axis -> wraps.get(axis) || other.wraps.get(axis))
              .toList());
    }
  }

  /** Fits a loop to the distributions of its reads, unless its nodes must then run one by one. */
  static Optional<Fitting> of(Loop loop, List<Distribution> reads) {
    Map<Recorded, Value> placed = place(loop, reads);
    Function<Node, Distribution> spaceOf =
        node ->
            Fusibility.space(
                node.primitive,
                node.operands.stream().map(each -> placed.getOrDefault(each, each)).toList());
    Distribution space = spaceOf.apply(loop.stored.getFirst());
    int rank = loop.world().rank();
    List<Distribution> results = new ArrayList<>();
    List<Fetch> stores = new ArrayList<>();
    for (Node node : loop.stored) {
      results.add(placed.getOrDefault(node.result(), node.result()).distribution());
      stores.add(Fetch.of(results.getLast(), storePath(node, loop.shape), space, rank));
      if (!spaceOf.apply(node).equals(space)
          || stores.getLast().moves()
          || stores.getLast().needsRim()) {
        return Optional.empty();
      }
    }
    for (Node node : loop.members) {
      if (node.primitive instanceof Fold fold
          && Fusibility.isCut(fold, space)
          && loop.members.stream().anyMatch(each -> each.operands.contains(node.result()))) {
        return Optional.empty();
      }
    }
    List<Fetch> fetches = new ArrayList<>();
    Map<Recorded, Rim> rims = new LinkedHashMap<>();
    for (Loop.Read read : loop.inputs) {
      Fetch fetch =
          Fetch.of(reads.get(loop.reads().indexOf(read.value())), read.path(), space, rank);
      fetches.add(fetch);
      if (fetch.needsRim()) {
        rims.merge(read.value(), Rim.of(fetch), Rim::and);
      }
    }
    return Optional.of(new Fitting(space, fetches, rims, results, stores));
  }

  /** Returns the loop's values whose distributions are not as forecast. */
  private static Map<Recorded, Value> place(Loop loop, List<Distribution> reads) {
    Map<Recorded, Value> placed = new HashMap<>();
    for (int i = 0; i < reads.size(); i++) {
      note(placed, loop.reads().get(i), reads.get(i));
    }
    for (Node node : placed.isEmpty() ? List.<Node>of() : loop.members) {
      List<Value> operands =
          node.operands.stream().map(each -> placed.getOrDefault(each, each)).toList();
      note(
          placed,
          node.result(),
          requireNonNull(Placements.of(node.world(), node.primitive, operands)));
    }
    return placed;
  }

  private static void note(Map<Recorded, Value> placed, Recorded value, Distribution actual) {
    if (!actual.equals(value.distribution())) {
      placed.put(value, new Recorded(value.slot, value.world(), value.type(), actual));
    }
  }

  private static Path storePath(Node node, long[] shape) {
    return switch (node.primitive) {
      case Update update -> Path.identity(shape).within(update.box());
      case Fold fold -> Path.folded(shape, fold);
      default -> Path.identity(shape);
    };
  }
}
