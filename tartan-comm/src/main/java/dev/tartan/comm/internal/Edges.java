package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.Communicator;
import dev.tartan.comm.Neighborhood;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's edges of a directed graph. */
public sealed class Edges implements Neighborhood permits CartesianGrid {
  private final RankCommunicator comm;
  private final Route route;

  /** Tells this graph from the communicator's others, alike on all ranks. */
  private final long identity;

  Edges(RankCommunicator comm, Route route, long identity) {
    this.comm = comm;
    this.route = route;
    this.identity = identity;
  }

  static Edges of(Neighborhood neighbors) {
    return (Edges) requireNonNull(neighbors, "the neighbourhood is null");
  }

  /** Collective. Without {@code sources}, they are derived. */
  static Edges connect(
      RankCommunicator comm, @Nullable Supplier<int[]> sources, int[] destinations) {
    Member member = comm.member();
    Call call = member.call("graph");
    SortedMap<Integer, Long> incoming =
        member
            .transport()
            .tellPartners(call.agree(() -> tally(member, "destination", destinations)));
    int[] from =
        call.agree(
            () -> sources == null ? expand(incoming) : matching(member, sources.get(), incoming));
    return new Edges(comm, Route.of(from, destinations.clone()), call.sequence());
  }

  private static SortedMap<Integer, Long> tally(Member member, String role, int[] ranks) {
    SortedMap<Integer, Long> edges = new TreeMap<>();
    for (int rank : ranks) {
      edges.merge(member.requireRank(role, rank), 1L, Long::sum);
    }
    return edges;
  }

  private static int[] expand(SortedMap<Integer, Long> edges) {
    return edges.entrySet().stream()
        .flatMapToInt(entry -> IntStream.generate(entry::getKey).limit(entry.getValue()))
        .toArray();
  }

  private static int[] matching(Member member, int[] sources, SortedMap<Integer, Long> incoming) {
    if (!tally(member, "source", sources).equals(incoming)) {
      throw new IllegalArgumentException(
          "the sources are %s, but the edges that lead here come from %s"
              .formatted(Arrays.toString(sources), Arrays.toString(expand(incoming))));
    }
    return sources.clone();
  }

  final Route route() {
    return route;
  }

  final boolean belongsTo(Member member) {
    return comm.member().equals(member);
  }

  final Route routeFor(Member member, Call call) {
    if (!belongsTo(member)) {
      throw new IllegalArgumentException("the neighbourhood belongs to another communicator");
    }
    call.fact("graph", identity);
    return route;
  }

  @Override
  public final Communicator comm() {
    return comm;
  }

  @Override
  public final int[] sources() {
    return route.sources().clone();
  }

  @Override
  public final int[] destinations() {
    return route.destinations().clone();
  }
}
