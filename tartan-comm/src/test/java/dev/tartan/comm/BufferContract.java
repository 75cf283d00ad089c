package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.joined;
import static dev.tartan.comm.Contract.longs;
import static dev.tartan.comm.Contract.strided;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Buffers that are longer than what they receive, or of another shape. */
final class BufferContract {
  private static final Class<IllegalArgumentException> REFUSAL = IllegalArgumentException.class;

  private BufferContract() {}

  private static int previous(Communicator comm) {
    return (comm.rank() + comm.size() - 1) % comm.size();
  }

  /** Sends 0 to 5 in three rows to the next rank. */
  private static void sendTable(Communicator comm) {
    comm.send(NdArray.of(longs(6, i -> i), 3, 2), (comm.rank() + 1) % comm.size());
  }

  private static List<NdArray> nines(long... shape) {
    NdArray plain = NdArray.zeros(DType.INT64, shape);
    plain.fill(9);
    return List.of(plain, strided(plain));
  }

  static void aMessageFillsTheStartOfALongerBuffer(Communicator comm) {
    int from = previous(comm);
    for (boolean blocks : new boolean[] {true, false}) {
      for (NdArray buffer : nines(4, 2)) {
        sendTable(comm);
        Message<NdArray> got =
            blocks
                ? comm.receiveIntoStart(buffer, from)
                : comm.startReceiveIntoStart(buffer, from).await();
        assertSame(buffer, got.data());
        assertEquals(3, got.envelope().count());
        assertArrayEquals(new long[] {0, 1, 2, 3, 4, 5, 9, 9}, buffer.toLongArray());
      }
    }
    for (int length = 0; length <= 3; length++) {
      int sent = length;
      long[] buffer = {9, 9, 9};
      Request<Message<long[]>> request = comm.startReceiveIntoStart(buffer, from);
      comm.send(longs(sent, i -> i), (comm.rank() + 1) % comm.size());
      assertEquals(sent, request.await().envelope().count());
      assertArrayEquals(longs(3, i -> i < sent ? i : 9), buffer);
    }
  }

  static void aShortBufferIsNeverReplaced(Communicator comm) {
    int from = previous(comm);
    sendTable(comm);
    assertRefused(REFUSAL, () -> comm.receiveIntoStart(nines(2, 2).get(0), from), "(2, 2)");
    assertRefused(REFUSAL, () -> comm.receiveIntoStart(nines(4, 3).get(0), from), "(4, 3)");
    assertRefused(
        REFUSAL, () -> comm.startReceiveIntoStart(nines(2, 2).get(0), from).await(), "(3, 2)");
    assertRefused(
        REFUSAL,
        () -> comm.exchange(new int[2]).intoStart(new int[2 * comm.size() - 1]).allGather(),
        "the buffer is");
  }

  static void aMessageTakesTheShapeOfItsBuffer(Communicator comm) {
    int from = previous(comm);
    for (NdArray buffer : nines(2, 1, 3)) {
      sendTable(comm);
      assertArrayEquals(longs(6, i -> i), comm.receiveReshaped(buffer, from).data().toLongArray());
      buffer.fill(9);
      sendTable(comm);
      assertSame(buffer, comm.startReceiveReshaped(buffer, from).await().data());
      assertArrayEquals(longs(6, i -> i), buffer.toLongArray());
    }
    sendTable(comm);
    assertRefused(REFUSAL, () -> comm.receiveReshaped(new long[7], from), "(7,)", "(3, 2)");
    assertRefused(REFUSAL, () -> comm.receiveReshaped(new double[6], from), "float64", "int64");
    assertRefused(REFUSAL, () -> comm.receiveReshaped(new int[12], from), "int32");
    assertArrayEquals(longs(6, i -> i), comm.receiveReshaped(new long[6], from).data());
  }

  @SuppressWarnings("MustBeClosedChecker") // When it closes is what is tested.
  static void anArenaCannotBeClosedUnderACall(Communicator comm) {
    Arena arena = Arena.ofShared();
    NdArray wrapped = NdArray.wrap(arena.allocate(ValueLayout.JAVA_LONG, 64), DType.INT64);
    List<Exception> refusals = new ArrayList<>();
    comm.reductionOfLongs(
            wrapped,
            (a, b) -> {
              refusals.add(assertThrows(IllegalStateException.class, arena::close));
              return a + b;
            })
        .toAll();
    assertEquals(comm.size() > 1, !refusals.isEmpty());
    arena.close();
    assertThrows(IllegalStateException.class, () -> comm.allReduce(wrapped, Monoid.SUM));
  }

  static void exchangesTakeBothKindsOfBuffer(Communicator comm) {
    int ranks = comm.size();
    long[] all = joined(ranks, r -> longs(4, i -> 10L * r + i));
    NdArray mine = NdArray.of(longs(4, i -> 10L * comm.rank() + i), 2, 2);
    for (NdArray buffer : nines(2L * ranks + 1, 2)) {
      assertSame(buffer, comm.exchange(mine).intoStart(buffer).allGather().data());
      assertArrayEquals(
          longs(all.length + 2, i -> i < all.length ? all[(int) i] : 9), buffer.toLongArray());
    }
    for (NdArray buffer : nines(4, ranks)) {
      Received<NdArray> got = comm.exchange(mine).intoReshaped(buffer).allGather();
      assertSame(buffer, got.data());
      assertArrayEquals(all, buffer.toLongArray());
      assertArrayEquals(mine.shape(), got.part(comm.rank()).shape());
      assertArrayEquals(mine.toLongArray(), got.part(comm.rank()).toLongArray());
    }
    assertRefused(
        REFUSAL,
        () -> comm.exchange(mine).intoReshaped(nines(5, ranks).get(0)).allGather(),
        "the buffer is");
  }
}
