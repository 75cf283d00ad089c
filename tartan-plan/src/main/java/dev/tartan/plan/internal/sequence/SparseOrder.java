package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Orders products when some terms are sparse, where flop counts mislead and more than two terms can
 * fuse into one kernel.
 *
 * <p>This is a depth-first branch and bound on predicted time that tries the cheapest product
 * first. So it is exhaustive for a few operands, and greedy for many. Its effort is a count and not
 * a time, because every rank must find the same order.
 */
final class SparseOrder {
  private static final int PRODUCTS_TO_TRY = 20_000;
  // Among so few terms, an outer product can be the best next move.
  private static final int FEW_TERMS = 4;

  private final KernelCost cost;
  private Network best;
  private double bestSeconds;
  private int tried;

  private record Move(Product product, double seconds) {}

  private SparseOrder(KernelCost cost, Network known, int productsDone) {
    this.cost = cost;
    this.best = known;
    for (Product product : known.done().subList(productsDone, known.done().size())) {
      bestSeconds += cost.seconds(product, known::extent);
    }
  }

  /** The fastest way found to finish {@code start}, which {@code known} is one way to do. */
  static Network improve(Network start, Network known, KernelCost cost) {
    SparseOrder search = new SparseOrder(cost, known, start.done().size());
    search.finish(start, 0);
    return search.best;
  }

  private void finish(Network network, double seconds) {
    if (network.live().size() == 1) {
      best = network;
      bestSeconds = seconds;
      return;
    }
    List<Move> moves =
        groups(network).stream()
            .map(network::product)
            .map(product -> new Move(product, cost.seconds(product, network::extent)))
            .sorted(Comparator.comparingDouble(Move::seconds))
            .toList();
    tried += moves.size();
    for (Move move : moves) {
      if (seconds + move.seconds() >= bestSeconds) {
        return;
      }
      finish(network.after(move.product()), seconds + move.seconds());
      if (tried > PRODUCTS_TO_TRY) {
        return;
      }
    }
  }

  /** The sets of live terms that one kernel can multiply. */
  private static List<List<Term>> groups(Network network) {
    List<Term> live = network.live();
    List<List<Term>> groups = new ArrayList<>();
    for (Term term : live) {
      if (term.sparse()) {
        addFusionsAround(term, live, groups);
      }
    }
    for (int left = 0; left < live.size(); left++) {
      for (Term right : live.subList(left + 1, live.size())) {
        List<Term> pair = List.of(live.get(left), right);
        if (live.size() <= FEW_TERMS || live.get(left).labels().meets(right.labels())) {
          addTriples(pair, network, groups);
          groups.add(pair);
        }
      }
    }
    if (groups.isEmpty()) {
      groups.add(live.subList(0, 2));
    }
    return groups;
  }

  /** A sparse term with the dense terms that touch it, or only with those that lie within it. */
  private static void addFusionsAround(Term sparse, List<Term> live, List<List<Term>> groups) {
    Labels labels = sparse.labels();
    List<Term> touching =
        live.stream().filter(t -> !t.sparse() && labels.meets(t.labels())).toList();
    List<Term> within = touching.stream().filter(t -> labels.containsAll(t.labels())).toList();
    Stream.of(touching, within)
        .distinct()
        .filter(dense -> dense.size() > 1)
        .forEach(dense -> groups.add(Stream.concat(Stream.of(sparse), dense.stream()).toList()));
  }

  /** Two sparse terms and a third that masks their product, which then is never formed. */
  private static void addTriples(List<Term> pair, Network network, List<List<Term>> groups) {
    if (!pair.stream().allMatch(Term::sparse)) {
      return;
    }
    Labels kept = network.kept(pair);
    for (Term third : network.live()) {
      if (third.sparse() && !pair.contains(third) && third.labels().sameSet(kept)) {
        groups.add(List.of(pair.get(0), pair.get(1), third));
      }
    }
  }
}
