package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Exchange;
import dev.tartan.comm.Neighborhood;
import dev.tartan.comm.Received;
import dev.tartan.comm.Resize;
import dev.tartan.comm.internal.format.Fit;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the options of an exchange, and the route of its final call. */
public final class RowExchange<A> implements Exchange<A> {
  /** A receive buffer and its policy, which like all options is checked in the call. */
  record Target<A>(A buffer, @Nullable Fit policy) {
    Fit fit() {
      return requireNonNull(policy, "the resize policy is null");
    }
  }

  private final Member member;
  private final @Nullable A data;
  private final PartOptions sending = new PartOptions("", "destinations");
  private final PartOptions receiving = new PartOptions("receive ", "sources");
  private @Nullable Target<A> target;

  RowExchange(Member member, @Nullable A data) {
    this.member = member;
    this.data = data;
  }

  @Override
  public Exchange<A> count(long rows) {
    sending.setCount(rows);
    return this;
  }

  @Override
  public Exchange<A> counts(long... rows) {
    sending.setCounts(rows);
    return this;
  }

  @Override
  public Exchange<A> displacements(long... rows) {
    sending.setDisplacements(rows);
    return this;
  }

  @Override
  public Exchange<A> receiveCount(long rows) {
    receiving.setCount(rows);
    return this;
  }

  @Override
  public Exchange<A> receiveCounts(long... rows) {
    receiving.setCounts(rows);
    return this;
  }

  @Override
  public Exchange<A> receiveDisplacements(long... rows) {
    receiving.setDisplacements(rows);
    return this;
  }

  @Override
  public Exchange<A> into(A buffer, Resize resize) {
    target = new Target<>(buffer, resize == null ? null : Fit.of(resize));
    return this;
  }

  @Override
  public Exchange<A> intoStart(A buffer) {
    target = new Target<>(buffer, Fit.START);
    return this;
  }

  @Override
  public Exchange<A> intoReshaped(A buffer) {
    target = new Target<>(buffer, Fit.RESHAPED);
    return this;
  }

  @Override
  public Received<A> gather(int root) {
    return run(
        Pattern.GATHER,
        call -> {
          call.root(root);
          return Route.of(onlyAt(root), new int[] {root});
        });
  }

  @Override
  public Received<A> scatter(int root) {
    return run(
        Pattern.SCATTER,
        call -> {
          call.root(root);
          return Route.of(new int[] {root}, onlyAt(root));
        });
  }

  private int[] onlyAt(int root) {
    return member.rank() == root ? member.everyone() : Route.NOBODY;
  }

  @Override
  public Received<A> allGather() {
    return run(Pattern.ALL_GATHER, _ -> complete());
  }

  @Override
  public Received<A> allToAll() {
    Received<A> done = shortcut(null);
    return done != null ? done : run(Pattern.ALL_TO_ALL, _ -> complete());
  }

  private Route complete() {
    return new Route(member.everyone(), member.everyone(), member.everyone());
  }

  @Override
  public Received<A> neighborAllToAll(Neighborhood neighbors) {
    Received<A> done =
        neighbors instanceof Edges edges && edges.belongsTo(member) ? shortcut(edges) : null;
    return done != null
        ? done
        : run(Pattern.NEIGHBOR_ALL_TO_ALL, call -> Edges.of(neighbors).routeFor(member, call));
  }

  private @Nullable Received<A> shortcut(@Nullable Edges neighbors) {
    if (sending.isBlank()
        && receiving.isBlank()
        && target != null
        && target.policy == Fit.EXACT
        && data instanceof Strided source
        && target.buffer instanceof Strided buffer) {
      long rows = Shortcuts.allToAll(member, source, neighbors, buffer);
      int[] sources = neighbors == null ? member.everyone() : neighbors.route().sources();
      if (rows >= 0) {
        return new ReceivedRows<>(
            target.buffer, sources, Parts.packed(Parts.repeat(rows, sources.length)), null);
      }
    }
    return null;
  }

  @Override
  public Received<A> neighborAllGather(Neighborhood neighbors) {
    return run(Pattern.NEIGHBOR_ALL_GATHER, call -> Edges.of(neighbors).routeFor(member, call));
  }

  @Override
  public Received<A> sparseAllToAll(int... destinations) {
    return run(
        Pattern.SPARSE_ALL_TO_ALL,
        _ -> {
          Set<Integer> seen = new HashSet<>();
          for (int destination : destinations) {
            if (!seen.add(member.requireRank("destination", destination))) {
              throw new IllegalArgumentException("destination " + destination + " is given twice");
            }
          }
          return Route.of(Route.NOBODY, destinations);
        });
  }

  private Received<A> run(Pattern pattern, Function<Call, Route> routing) {
    return Scoped.run(
        data,
        target == null ? null : target.buffer,
        () -> new ExchangeCall<>(member, pattern, data, sending, receiving, target).run(routing));
  }
}
