package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.joined;
import static dev.tartan.comm.Contract.longs;
import static dev.tartan.comm.Contract.strided;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Destination;
import dev.tartan.comm.internal.format.Fit;
import dev.tartan.comm.internal.format.Formats;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Broadcasts, gathers, scatters and all-to-alls. */
final class ExchangeContract {
  private ExchangeContract() {}

  static void numbersAreGathered(Communicator comm) {
    long[] squares = longs(comm.size(), r -> r * r);
    assertArrayEquals(squares, comm.allGather(squares[comm.rank()]));
    assertEquals(comm.size() - 0.5, comm.allGather(comm.rank() + 0.5)[comm.size() - 1]);
    assertArrayEquals(
        comm.rank() == 0 ? squares : new long[0], comm.gather(squares[comm.rank()], 0));
    assertEquals(comm.rank() == 0 ? comm.size() : 0, comm.gather(0.5, 0).length);
  }

  static void broadcastCarriesTypeAndShape(Communicator comm) {
    for (int root = 0; root < comm.size(); root++) {
      boolean mine = comm.rank() == root;
      NdArray sent = NdArray.of(longs(6000, i -> i), 2, 3000).astype(DType.INT16).transpose();
      NdArray got = comm.broadcast(mine ? sent : null, root);
      assertEquals(DType.INT16, got.dtype());
      assertArrayEquals(new long[] {3000, 2}, got.shape());
      assertArrayEquals(sent.toLongArray(), got.toLongArray());
      assertEquals(root, comm.broadcast(comm.rank(), root));
      assertEquals("größe " + root, comm.broadcast("größe " + comm.rank(), root));
      assertArrayEquals(
          new boolean[] {true, false},
          comm.broadcast(mine ? new boolean[] {true, false} : null, root));
      assertEquals(0, comm.broadcast(new float[mine ? 0 : 3], root).length);
    }
  }

  static void broadcastFillsAView(Communicator comm) {
    NdArray view = strided(NdArray.of(longs(5, i -> i + comm.rank())));
    assertSame(view, comm.broadcastInto(view, comm.size() - 1));
    assertArrayEquals(longs(5, i -> i + comm.size() - 1), view.toLongArray());
    int[] numbers = {comm.rank(), 7};
    comm.broadcastInto(numbers, 0);
    assertArrayEquals(new int[] {0, 7}, numbers);
  }

  static void gatherJoinsAlongAxisZero(Communicator comm) {
    for (int width : new int[] {0, 3, 700}) {
      IntFunction<long[]> rows = r -> longs((long) (r % 3) * width, i -> 10_000L * r + i);
      NdArray mine = strided(NdArray.of(rows.apply(comm.rank()), comm.rank() % 3, width));
      long[] counts = longs(comm.size(), r -> r % 3);
      Received<NdArray> all = comm.exchange(mine).allGather();
      assertArrayEquals(new long[] {Arrays.stream(counts).sum(), width}, all.data().shape());
      assertArrayEquals(joined(comm.size(), rows), all.data().toLongArray());
      assertArrayEquals(counts, all.counts());
      assertArrayEquals(
          longs(comm.size(), r -> Arrays.stream(counts, 0, (int) r).sum()), all.displacements());
      assertArrayEquals(rows.apply(comm.size() - 1), all.part(comm.size() - 1).toLongArray());
      int root = comm.size() / 2;
      assertArrayEquals(
          comm.rank() == root ? joined(comm.size(), rows) : new long[0],
          comm.gather(mine, root).toLongArray());
    }
    NdArray single = NdArray.of(new long[] {comm.rank()}).select(0, 0);
    assertArrayEquals(longs(comm.size(), r -> r), comm.allGather(single).toLongArray());
  }

  static void allGatherWorksInPlace(Communicator comm) {
    NdArray whole = NdArray.zeros(DType.INT64, 500L * comm.size());
    NdArray mine = whole.slice(0, 500L * comm.rank(), 500L * comm.rank() + 500);
    mine.fill(comm.rank());
    assertSame(whole, comm.exchange(mine).receiveCount(500).into(whole).allGather().data());
    assertArrayEquals(longs(whole.size(), i -> i / 500), whole.toLongArray());
  }

  static void scatterCutsAlongAxisZero(Communicator comm) {
    int root = comm.size() - 1;
    int rows = comm.size() + 1;
    NdArray whole = comm.rank() == root ? NdArray.of(longs(2L * rows, i -> i), rows, 2) : null;
    NdArray mine = comm.scatter(whole, root);
    assertArrayEquals(new long[] {comm.rank() == 0 ? 2 : 1, 2}, mine.shape());
    assertEquals(comm.rank() == 0 ? 0 : 2L * comm.rank() + 2, mine.getLong(0, 0));
    long[] prefix =
        comm.exchange(longs(comm.size(), i -> i))
            .counts(longs(comm.size(), r -> r))
            .displacements(new long[comm.size()])
            .scatter(0)
            .data();
    assertArrayEquals(longs(comm.rank(), i -> i), prefix);
  }

  static void allToAllTransposes(Communicator comm) {
    for (long each : new long[] {0, 1, 3000}) {
      NdArray data = NdArray.of(longs(each * comm.size(), i -> i * 100 + comm.rank()));
      long[] expected =
          joined(comm.size(), r -> longs(each, i -> (comm.rank() * each + i) * 100 + r));
      assertArrayEquals(expected, comm.allToAll(data.toLongArray()));
      NdArray buffer = comm.rank() % 2 == 0 ? data.copy() : strided(data);
      Received<NdArray> got = comm.exchange(data).into(buffer).allToAll();
      assertArrayEquals(expected, buffer.toLongArray());
      assertArrayEquals(longs(comm.size(), r -> r * each), got.displacements());
      comm.exchange(data).into(data).allToAll();
      assertArrayEquals(expected, data.toLongArray());
    }
  }

  static void allToAllDerivesRandomCounts(Communicator comm) {
    for (int seed = 0; seed < 6; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      long[][] counts = new long[comm.size()][];
      Arrays.setAll(counts, _ -> longs(comm.size(), _ -> random.nextInt(3) * random.nextLong(400)));
      int self = comm.rank();
      long[] data =
          joined(comm.size(), to -> longs(counts[self][to], i -> i * 64 + self * 8L + to));
      long[] incoming = longs(comm.size(), from -> counts[(int) from][self]);
      long[] expected = joined(comm.size(), r -> longs(incoming[r], i -> i * 64 + r * 8L + self));
      Received<long[]> derived = comm.allToAllV(data, counts[self]);
      assertArrayEquals(expected, derived.data());
      assertArrayEquals(incoming, derived.counts());
      assertArrayEquals(
          expected,
          comm.exchange(data).counts(counts[self]).receiveCounts(incoming).allToAll().data());
    }
  }

  static void displacementsLeaveGaps(Communicator comm) {
    int last = comm.size() - 1;
    Exchange<long[]> reversed =
        comm.exchange(new long[] {comm.rank()})
            .receiveDisplacements(longs(comm.size(), r -> 2 * (last - r) + 1));
    long length = 2L * comm.size();
    assertArrayEquals(
        longs(length, i -> i % 2 == 0 ? 0 : last - i / 2), reversed.allGather().data());
    assertArrayEquals(
        longs(length, i -> i % 2 == 0 ? -1 : last - i / 2),
        reversed.into(longs(length, _ -> -1)).allGather().data());
  }

  static void buffersFollowTheirPolicy(Communicator comm) {
    int size = comm.size();
    long[] ranks = longs(size, r -> r);
    Exchange<long[]> call = comm.exchange(new long[] {comm.rank()});
    long[] roomy = longs(size + 1, _ -> -1);
    assertRefused(
        IllegalArgumentException.class,
        () -> call.into(roomy).allGather(),
        "(" + (size + 1),
        "(" + size);
    assertArrayEquals(ranks, call.into(roomy, Resize.FIT).allGather().data());
    assertSame(roomy, call.into(roomy, Resize.GROW).allGather().data());
    assertArrayEquals(longs(size + 1, i -> i < size ? i : -1), roomy);
    assertArrayEquals(ranks, call.into(new long[0], Resize.GROW).allGather().data());
    long[] exact = new long[size];
    assertSame(exact, call.into(exact, Resize.FIT).allGather().data());
    NdArray view = strided(NdArray.of(longs(size + 1, _ -> -1)));
    comm.exchange(NdArray.of(new long[] {comm.rank()})).into(view, Resize.GROW).allGather();
    assertArrayEquals(roomy, view.toLongArray());
  }

  static void sparseAllToAllFindsItsSources(Communicator comm) {
    for (int round = 1; round <= 8; round++) {
      int salt = round;
      IntFunction<int[]> partners =
          from ->
              IntStream.range(0, comm.size())
                  .filter(to -> (from + 2 * to + salt) % 3 == 0)
                  .toArray();
      int[] destinations = partners.apply(comm.rank());
      long each = comm.rank() * 200L;
      Received<long[]> got =
          comm.sparseAllToAll(
              longs(each * destinations.length, _ -> comm.rank() + salt),
              destinations,
              longs(destinations.length, _ -> each));
      int[] sources =
          IntStream.range(0, comm.size())
              .filter(from -> Arrays.binarySearch(partners.apply(from), comm.rank()) >= 0)
              .toArray();
      assertArrayEquals(sources, got.sources());
      assertArrayEquals(
          joined(sources.length, i -> longs(sources[i] * 200L, _ -> sources[i] + salt)),
          got.data());
    }
  }

  static void contiguousDataIsNotCopied(Communicator comm) {
    NdArray data = NdArray.zeros(DType.INT8, (1L << 16) * comm.size());
    NdArray buffer = data.copy();
    Descriptor wanted = Formats.of(buffer).describe(buffer);
    Strided sent = Formats.of(data).pack(data).contiguous();
    Strided filled = Destination.of(Formats.of(buffer), wanted, buffer, Fit.EXACT).memory();
    assertEquals(Strided.of(data).address(), sent.address());
    assertEquals(Strided.of(buffer).address(), filled.address());
    long before = comm.bytesSent();
    assertSame(buffer, comm.exchange(data).into(buffer).allToAll().data());
    assertEquals((1L << 16) * (comm.size() - 1), comm.bytesSent() - before);
  }
}
