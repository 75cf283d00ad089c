package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Buckets;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Put;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.shape.Splits;
import java.util.Arrays;

/**
 * Sends each of a rank's rows to a rank of its own, and brings answers back in the same order. Rows
 * arrive in order of sender, and from one sender in their order there. All is collective unless it
 * says otherwise.
 */
public final class Routing {
  private final RankWorld world;
  private final Buckets outgoing;
  private final long[] incoming;

  private Routing(RankWorld world, Buckets outgoing, long[] incoming) {
    this.world = world;
    this.outgoing = outgoing;
    this.incoming = incoming;
  }

  /**
   * Routes each key to the rank whose number is the count of {@code splitters} below it or, with
   * {@code orEqual}, not above it.
   */
  public static Routing byKey(RankWorld world, Strided keys, long[] splitters, boolean orEqual) {
    Buckets outgoing = buckets(world, keys, splitters, orEqual);
    return new Routing(world, outgoing, world.meet().allToAll(outgoing.counts()));
  }

  private static Buckets buckets(RankWorld world, Strided keys, long[] splitters, boolean orEqual) {
    return Buckets.of(
        KeySearch.countBelow(JavaArrays.copyOf(splitters), keys.contiguous(), orEqual),
        world.size());
  }

  private static Buckets blocksOf(RankWorld world, Strided positions, long[] boundaries) {
    return buckets(world, positions, Arrays.copyOfRange(boundaries, 1, world.size()), true);
  }

  /**
   * As {@link #byPosition}, for a list that every rank holds, so that no count is sent. Local.
   *
   * @param shares the boundaries of each rank's part of the list
   * @param own the places that {@link #own} gave
   */
  static Routing known(
      RankWorld world, Strided list, long[] boundaries, long[] shares, Strided own) {
    Strided part = list.slice(0, shares[world.rank()], shares[world.rank() + 1]);
    return new Routing(
        world, blocksOf(world, part, boundaries), blocksOf(world, own, shares).counts());
  }

  /** Returns the places in the list, in order, of the positions in this rank's block. Local. */
  static Strided own(RankWorld world, Strided positions, long[] boundaries) {
    Buckets all = blocksOf(world, positions, boundaries);
    long[] starts = Splits.boundaries(all.counts());
    return all.order().slice(0, starts[world.rank()], starts[world.rank() + 1]);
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
