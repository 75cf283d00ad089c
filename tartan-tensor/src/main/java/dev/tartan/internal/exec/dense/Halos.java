package dev.tartan.internal.exec.dense;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.Neighborhood;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Box;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.HaloPlan;
import dev.tartan.layout.internal.Piece;
import dev.tartan.plan.internal.BoundedCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Fetches the elements around each shard, with one neighbour collective. All is collective. */
public final class Halos {
  private static final int CACHED = 32;

  /** A box of the rim, whose first element has the index {@code origin} relative to the shard's. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Ghost(long[] origin, Strided data) {}

  /** Carries out the steps of an exchange. A caller may keep them, to run them again. */
  public interface Steps {
    default Strided buffer(HaloPlan plan, DType dtype, Supplier<Strided> allocate) {
      return allocate.get();
    }

    default void copy(Strided from, Strided to) {
      Copy.copy(from, to);
    }

    default void perform(Runnable messages) {
      messages.run();
    }
  }

  /** One rank's share of a plan, with the graph of its neighbours. */
  private record Links(List<Box> own, List<Piece> in, List<Piece> out, Neighborhood graph) {}

  private final RankWorld world;
  private final BoundedCache<HaloPlan, Links> links = new BoundedCache<>(CACHED);

  private Halos(RankWorld world) {
    this.world = world;
  }

  /** Copies the shard and its rim into one array. Cyclic axes are first cut into blocks. */
  public static PaddedShard exchange(DenseShard tensor, long[] widths, boolean[] periodic) {
    RankWorld world = tensor.world();
    Distribution blocks = Distributions.contiguous(tensor.distribution());
    HaloPlan plan = plan(blocks, widths, periodic);
    Strided padded =
        world.allocate(plan.largestPadded(), tensor.dtype(), plan.paddedShape(world.rank()));
    PaddedShard halo = new PaddedShard(plan, world.rank(), padded);
    try (MemoryScope _ = MemoryScope.open()) {
      DenseShard source = Redistribution.to(tensor, blocks);
      for (Ghost ghost : ghosts(source, widths, periodic)) {
        Strided place = padded;
        for (int axis = 0; axis < padded.ndim(); axis++) {
          long start = ghost.origin[axis] + halo.before(axis);
          place = place.slice(axis, start, start + ghost.data.extent(axis));
        }
        place.copyFrom(ghost.data);
      }
      halo.interior().copyFrom(source.array());
    }
    return halo;
  }

  /**
   * The rim alone, as disjoint boxes; those that wrap around to this rank are views of its shard.
   * No axis may be cyclic.
   */
  public static List<Ghost> ghosts(DenseShard tensor, long[] widths, boolean[] periodic) {
    return ghosts(tensor, widths, periodic, new Steps() {});
  }

  private static List<Ghost> ghosts(
      DenseShard tensor, long[] widths, boolean[] periodic, Steps steps) {
    HaloPlan plan = plan(tensor.distribution(), widths, periodic);
    return tensor.world().attachment(Halos.class, Halos::new).fetch(plan, tensor.array(), steps);
  }

  private static HaloPlan plan(Distribution blocks, long[] widths, boolean[] periodic) {
    return new HaloPlan(
        blocks,
        Arrays.stream(widths).boxed().toList(),
        IntStream.range(0, periodic.length).mapToObj(axis -> periodic[axis]).toList());
  }

  private List<Ghost> fetch(HaloPlan plan, Strided shard, Steps steps) {
    shard.buffer().requireLive();
    Links mine = links.get(plan, this::link);
    List<Ghost> ghosts = new ArrayList<>();
    for (Box box : mine.own) {
      ghosts.add(new Ghost(origin(plan, box), Windows.source(box, shard)));
    }
    if (Distributions.isWholeOnEveryRank(plan.distribution())) {
      return ghosts;
    }
    long[] sendCounts = mine.out.stream().mapToLong(Piece::elements).toArray();
    long[] receiveCounts = mine.in.stream().mapToLong(Piece::elements).toArray();
    long sent = Arrays.stream(sendCounts).sum();
    long received = Arrays.stream(receiveCounts).sum();
    Strided both =
        steps.buffer(
            plan,
            shard.dtype(),
            () -> world.allocate(plan.largestPadded(), shard.dtype(), sent + received));
    long at = 0;
    for (Box box : boxes(mine.out)) {
      steps.copy(
          Windows.source(box, shard), Windows.packed(box, both.slice(0, at, at + box.size())));
      at += box.size();
    }
    Strided outgoing = both.slice(0, 0, sent);
    Strided incoming = both.slice(0, sent, sent + received);
    steps.perform(
        () ->
            world
                .meet()
                .exchange(outgoing)
                .counts(sendCounts)
                .receiveCounts(receiveCounts)
                .into(incoming)
                .neighborAllToAll(mine.graph));
    for (Box box : boxes(mine.in)) {
      ghosts.add(
          new Ghost(origin(plan, box), Windows.packed(box, both.slice(0, at, at + box.size()))));
      at += box.size();
    }
    return ghosts;
  }

  private Links link(HaloPlan plan) {
    Communicator comm = world.meet();
    int rank = world.rank();
    List<Piece> incoming = plan.incoming(rank);
    List<Piece> in = incoming.stream().filter(piece -> piece.sender() != rank).toList();
    List<Piece> out = plan.outgoing(rank);
    List<Box> own =
        boxes(incoming.stream().filter(piece -> piece.sender() == rank).toList()).stream()
            .filter(box -> Arrays.stream(origin(plan, box)).anyMatch(index -> index != 0))
            .toList();
    int[] sources = in.stream().mapToInt(Piece::sender).toArray();
    int[] destinations = out.stream().mapToInt(Piece::receiver).toArray();
    return new Links(own, in, out, comm.graph(sources, destinations));
  }

  private static List<Box> boxes(List<Piece> pieces) {
    return pieces.stream().flatMap(piece -> Box.product(piece.axes())).toList();
  }

  private long[] origin(HaloPlan plan, Box box) {
    long[] origin = new long[box.axes().size()];
    Arrays.setAll(
        origin, axis -> box.axes().get(axis).target().start() - plan.before(world.rank(), axis));
    return origin;
  }

  /** Writes the rim into the buffer round a shard, which was made with room for it. */
  public static void fillAround(DenseShard tensor, long[] widths, boolean[] periodic, Steps steps) {
    Strided shard = tensor.array();
    for (Ghost ghost : ghosts(tensor, widths, periodic, steps)) {
      long offset = shard.layout().offset();
      for (int axis = 0; axis < shard.ndim(); axis++) {
        offset += ghost.origin[axis] * shard.stride(axis);
      }
      steps.copy(
          ghost.data, shard.view(Strides.of(ghost.data.shape(), shard.layout().strides(), offset)));
    }
  }
}
