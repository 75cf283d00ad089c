package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Buckets;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Put;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import java.util.Arrays;

/**
 * Sends each of a rank's rows to a rank of its own, and brings answers back in the same order. Rows
 * arrive in order of sender, and from one sender in their order there. Every method is collective.
 */
public final class Routing {
  private final RankWorld world;
  private final Buckets outgoing;
  private final long[] incoming;

  private Routing(RankWorld world, Buckets outgoing) {
    this.world = world;
    this.outgoing = outgoing;
    this.incoming = world.meet().allToAll(outgoing.counts());
  }

  /**
   * Routes each key to the rank whose number is the count of {@code splitters} below it or, with
   * {@code orEqual}, not above it.
   */
  public static Routing byKey(RankWorld world, Strided keys, long[] splitters, boolean orEqual) {
    return new Routing(
        world,
        Buckets.of(
            KeySearch.countBelow(JavaArrays.copyOf(splitters), keys.contiguous(), orEqual),
            world.size()));
  }

  /** Routes each position to the rank whose block holds it. */
  static Routing byPosition(RankWorld world, Strided positions, long[] boundaries) {
    return byKey(world, positions, Arrays.copyOfRange(boundaries, 1, world.size()), true);
  }

  /** Takes one row for each key, and returns the rows that were routed here. */
  public Strided send(Strided rows) {
    Strided grouped = Take.slices(rows, 0, outgoing.order());
    return exchange(world, grouped, outgoing.counts(), incoming);
  }

  /** Takes one row for each that was routed here, and returns one for each key. */
  public Strided reply(Strided rows) {
    Strided grouped = exchange(world, rows, incoming, outgoing.counts());
    Strided ordered = Strided.emptyLike(grouped, grouped.dtype());
    Put.rows(ordered, outgoing.order(), grouped, null);
    return ordered;
  }

  /** Sends consecutive contiguous rows to each rank in turn, and returns those received. */
  public static Strided exchange(RankWorld world, Strided rows, long[] sent, long[] received) {
    long[] shape = rows.shape();
    shape[0] = Arrays.stream(received).sum();
    Strided result = Strided.empty(rows.dtype(), shape);
    world.meet().exchange(rows).counts(sent).receiveCounts(received).into(result).allToAll();
    return result;
  }
}
