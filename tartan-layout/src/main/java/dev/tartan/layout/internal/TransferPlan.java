package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Who sends what to whom in a {@link Transfer}.
 *
 * <p>Of the ranks that hold an element, a receiver asks the one that lies with it on all the
 * source's replicating mesh axes. So it never receives what it has, replicas share the sending, and
 * those mesh axes never communicate.
 */
public final class TransferPlan {
  private final Transfer transfer;
  private final Distribution source;
  private final Distribution target;
  // For each target axis and each of its parts, the source parts that feed it; filled on demand.
  private final int[][][] feeders;
  private final RankGroups groups;

  private TransferPlan(Transfer transfer) {
    this.transfer = transfer;
    this.source = transfer.source();
    this.target = transfer.target();
    this.feeders = new int[target.ndim()][][];
    Arrays.setAll(feeders, axis -> new int[target.placement(axis).parts()][]);
    RankGroups onSource = communicating(source.mesh());
    RankGroups onTarget =
        target.mesh().equals(source.mesh()) ? onSource : communicating(target.mesh());
    this.groups = onTarget.size() < onSource.size() ? onTarget : onSource;
  }

  /** Plans a transfer. A plan is for one thread at a time. */
  public static TransferPlan of(Transfer transfer) {
    return new TransferPlan(transfer);
  }

  /** The request that this plan serves. */
  public Transfer transfer() {
    return transfer;
  }

  /** The smallest groups along mesh axes that no element leaves; single ranks if nothing moves. */
  public RankGroups groups() {
    return groups;
  }

  /** The non-empty pieces that make up a rank's target box, its own among them. */
  public List<Piece> incoming(int receiver) {
    return Arrays.stream(senders(receiver)).mapToObj(sender -> piece(sender, receiver)).toList();
  }

  /** The non-empty pieces that a rank sends to others. */
  public List<Piece> outgoing(int sender) {
    int[] replicaAxes = Distributions.replicaAxes(source);
    Placement copies = Placement.blocks(source.mesh(), 0, replicaAxes);
    return Arrays.stream(groups.members(sender))
        .filter(rank -> rank != sender && copies.partOfRank(rank) == copies.partOfRank(sender))
        .mapToObj(receiver -> piece(sender, receiver))
        .filter(piece -> !piece.isEmpty())
        .toList();
  }

  /** The number of elements that a rank receives from others. */
  public long elementsReceived(int receiver) {
    return incoming(receiver).stream()
        .filter(piece -> piece.sender() != receiver)
        .mapToLong(Piece::elements)
        .sum();
  }

  /** The number of elements that a rank sends to others. */
  public long elementsSent(int sender) {
    return outgoing(sender).stream().mapToLong(Piece::elements).sum();
  }

  private Piece piece(int sender, int receiver) {
    return Piece.between(
        sender,
        Distributions.indices(source, sender),
        receiver,
        Distributions.indices(target, receiver),
        transfer.axes());
  }

  private int[] senders(int receiver) {
    int[] senders = {receiver};
    for (int axis = 0; axis < target.ndim(); axis++) {
      Placement from = source.placement(transfer.axes().get(axis).sourceAxis());
      int[] parts = feeders(axis, target.placement(axis).partOfRank(receiver));
      int[] more = new int[senders.length * parts.length];
      for (int i = 0; i < more.length; i++) {
        more[i] = from.rankOfPart(parts[i % parts.length], senders[i / parts.length]);
      }
      senders = more;
    }
    return senders;
  }

  private int[] feeders(int axis, int part) {
    int[] known = feeders[axis][part];
    if (known == null) {
      AxisCopy copy = transfer.axes().get(axis);
      Placement from = source.placement(copy.sourceAxis());
      IndexRuns wants = target.placement(axis).indices(part);
      known =
          candidates(from, wants, copy)
              .filter(candidate -> !Overlap.of(from.indices(candidate), wants, copy).isEmpty())
              .toArray();
      feeders[axis][part] = known;
    }
    return known;
  }

  /** The source parts between the first and the last index wanted, so not all are tried. */
  private static IntStream candidates(Placement from, IndexRuns wants, AxisCopy copy) {
    long period = from.blockSize() * from.parts();
    long low = Long.MAX_VALUE;
    long high = -1;
    for (Stretch stretch : Overlap.of(IndexRuns.range(0, from.extent()), wants, copy)) {
      Stretch.Side side = stretch.source();
      // Repeats that lie whole cyclic periods apart meet the same parts as the first.
      long repeats = period != 0 && side.period() % period == 0 ? 1 : stretch.repeats();
      long last =
          side.start() + (repeats - 1) * side.period() + (stretch.length() - 1) * side.step();
      low = Math.min(low, Math.min(side.start(), last));
      high = Math.max(high, Math.max(side.start(), last));
    }
    if (high < 0) {
      return IntStream.empty();
    }
    int first = from.partOfIndex(low);
    if (period == 0) {
      return IntStream.rangeClosed(first, from.partOfIndex(high));
    }
    long blocks = high / from.blockSize() - low / from.blockSize() + 1;
    return IntStream.range(0, (int) Math.min(blocks, from.parts()))
        .map(block -> (first + block) % from.parts());
  }

  private RankGroups communicating(Mesh mesh) {
    List<Integer> silent = new ArrayList<>();
    for (int axis = 0; axis < mesh.ndim(); axis++) {
      if (mesh.size(axis) > 1 && !(mesh.equals(source.mesh()) && isReplicaAxis(axis))) {
        silent.add(axis);
      }
    }
    List<Integer> crossed = new ArrayList<>(silent);
    for (int rank = 0; rank < mesh.size() && !silent.isEmpty(); rank++) {
      int receiver = rank;
      for (int sender : senders(receiver)) {
        silent.removeIf(axis -> mesh.coordinate(sender, axis) != mesh.coordinate(receiver, axis));
      }
    }
    crossed.removeAll(silent);
    return RankGroups.along(mesh, crossed.stream().mapToInt(Integer::intValue).toArray());
  }

  private boolean isReplicaAxis(int meshAxis) {
    return Arrays.binarySearch(Distributions.replicaAxes(source), meshAxis) >= 0;
  }

  @Override
  public String toString() {
    String how = groups.size() == 1 ? "nothing moves" : "exchange along " + groups.names();
    return source + " -> " + target + ": " + how;
  }
}
