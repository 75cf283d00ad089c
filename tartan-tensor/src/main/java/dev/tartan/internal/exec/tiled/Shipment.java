package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.shape.Splits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * One exchange of arrays whose sizes all ranks know. Every rank books all transfers in the same
 * order, and gets the place of each among what its sender sends, or its receiver receives.
 */
public final class Shipment {
  private final RankWorld world;
  private final long[] toEach;
  private final long[] fromEach;
  private final long[] traffic;
  private final List<Booking> bookings = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent")
  private record Booking(
      boolean sends, int peer, long offset, long[] shape, Consumer<Strided> action) {}

  public Shipment(RankWorld world) {
    this.world = world;
    this.toEach = new long[world.size()];
    this.fromEach = new long[world.size()];
    this.traffic = new long[world.size()];
  }

  /**
   * Books an array between two different ranks. The sender will write it with {@code pack}, on any
   * thread, and the receiver is handed it in {@code unpack}.
   */
  public void book(
      int sender, int receiver, long[] shape, Consumer<Strided> pack, Consumer<Strided> unpack) {
    long size = Axes.size(shape);
    traffic[sender] += size;
    traffic[receiver] += size;
    if (sender == world.rank()) {
      bookings.add(new Booking(true, receiver, toEach[receiver], shape, pack));
      toEach[receiver] += size;
    } else if (receiver == world.rank()) {
      bookings.add(new Booking(false, sender, fromEach[sender], shape, unpack));
      fromEach[sender] += size;
    }
  }

  /**
   * Exchanges the arrays. Collective, unless none was booked.
   *
   * @param inOrder whether they must be unpacked one by one, as they were booked
   */
  public void run(DType dtype, boolean inOrder) {
    double busiest = (double) Arrays.stream(traffic).max().orElseThrow();
    if (busiest == 0) {
      return;
    }
    Strided incoming = world.allocate(busiest, dtype, Arrays.stream(fromEach).sum());
    try (MemoryScope _ = MemoryScope.open()) {
      Strided outgoing = Strided.empty(dtype, Arrays.stream(toEach).sum());
      visit(true, outgoing, toEach, outgoing.size());
      world
          .meet()
          .<NdArray>exchange(outgoing)
          .counts(toEach)
          .receiveCounts(fromEach)
          .into(incoming)
          .allToAll();
    }
    visit(false, incoming, fromEach, inOrder ? 0 : incoming.size());
  }

  private void visit(boolean sends, Strided buffer, long[] counts, long parallelWork) {
    long[] starts = Splits.boundaries(counts);
    List<Booking> own = bookings.stream().filter(each -> each.sends == sends).toList();
    TileCopy.inParallel(
        own.size(),
        parallelWork,
        i -> {
          Booking each = own.get(i);
          each.action.accept(TileCopy.window(buffer, starts[each.peer] + each.offset, each.shape));
        });
  }
}
