package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.longs;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import java.util.Optional;
import java.util.function.IntFunction;

/** Point-to-point messages and requests. */
final class MessageContract {
  private MessageContract() {}

  private static int next(Communicator comm) {
    return (comm.rank() + 1) % comm.size();
  }

  private static int previous(Communicator comm) {
    return (comm.rank() + comm.size() - 1) % comm.size();
  }

  static void sizesAreFoundForTheReceiver(Communicator comm) {
    for (long unit : new long[] {0, 1, 30_000}) {
      IntFunction<long[]> of = r -> longs(unit * (r + 1), i -> i + r);
      assertArrayEquals(
          of.apply(previous(comm)),
          comm.sendReceive(of.apply(comm.rank()), next(comm), previous(comm)));
    }
    NdArray matrix = NdArray.of(longs(6, i -> i), 2, 3).transpose();
    comm.send(matrix, next(comm));
    comm.send(2.5, next(comm));
    comm.send("text", next(comm));
    assertEquals(new Envelope(previous(comm), 0, "int64", 3), comm.probe(previous(comm)));
    NdArray got = comm.receive(NdArray.class, previous(comm));
    assertArrayEquals(matrix.shape(), got.shape());
    assertArrayEquals(matrix.toLongArray(), got.toLongArray());
    assertEquals(2.5, comm.receive(double.class, previous(comm)));
    assertEquals("text", comm.receive(String.class, previous(comm)));
    assertEquals(Optional.empty(), comm.tryProbe(Messenger.ANY_SOURCE));
  }

  static void aRankCanWriteToItself(Communicator comm) {
    NdArray large = NdArray.of(longs(50_000, i -> i));
    comm.send(large, comm.rank());
    large.fill(0);
    assertArrayEquals(longs(50_000, i -> i), comm.receive(long[].class, comm.rank()));
  }

  static void tagsSelectAndKeepOrder(Communicator comm) {
    comm.tagged(5).send(new int[] {1}, next(comm));
    comm.tagged(32767).send(new float[] {2, 2}, next(comm));
    comm.tagged(5).send(new int[] {3, 3, 3}, next(comm));
    assertArrayEquals(
        new float[] {2, 2}, comm.tagged(32767).receive(float[].class, previous(comm)));
    Message<int[]> first =
        comm.tagged(Messenger.ANY_TAG).receiveInto(new int[4], Messenger.ANY_SOURCE, Resize.GROW);
    assertArrayEquals(new int[] {1, 0, 0, 0}, first.data());
    assertEquals(new Envelope(previous(comm), 5, "int32", 1), first.envelope());
    assertArrayEquals(
        new int[] {3, 3, 3}, comm.tagged(5).receiveInto(new int[3], previous(comm)).data());
  }

  static void aRefusedMessageIsNotLost(Communicator comm) {
    comm.send(new double[] {1, 2}, next(comm));
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> comm.receive(long[].class, previous(comm)), "float64", "long[]");
    assertRefused(refusal, () -> comm.receiveInto(new double[1], previous(comm)), "(1", "(2");
    assertArrayEquals(new double[] {1, 2}, comm.receive(double[].class, previous(comm)));
  }

  static void aPostedReceiveChecksWhatCame(Communicator comm) {
    Request<Message<long[]>> wrongType = comm.startReceive(new long[1], previous(comm));
    Request<Message<long[]>> tooShort = comm.startReceive(new long[1], previous(comm));
    comm.send(new double[1], next(comm));
    comm.send(new long[2], next(comm));
    assertRefused(IllegalArgumentException.class, wrongType::await, "float64", "int64");
    assertRefused(IllegalArgumentException.class, tooShort::await, "(2", "(1");
  }

  static void requestsCompleteInAnyOrder(Communicator comm) {
    Request<Message<int[]>> first = comm.startReceive(new int[2], Messenger.ANY_SOURCE);
    Request<Message<double[]>> second = comm.startReceive(new double[9000], previous(comm));
    assertFalse(first.test());
    comm.barrier();
    comm.send(new int[] {4, comm.rank()}, next(comm));
    comm.send(new double[9000], next(comm));
    comm.send(true, next(comm));
    assertTrue(comm.receive(Boolean.class, previous(comm)));
    assertEquals(9000, second.await().envelope().count());
    assertArrayEquals(new int[] {4, previous(comm)}, first.await().data());
    assertSame(first.await(), first.await());
  }

  static void aPoolCompletesItsRequests(Communicator comm) {
    NdArray inbox = NdArray.zeros(DType.INT64, 1000, comm.size());
    try (RequestPool pool = new RequestPool()) {
      for (int peer = 0; peer < comm.size(); peer++) {
        pool.add(comm.startReceive(inbox.select(1, peer), peer));
        pool.add(comm.startSend(longs(1000, _ -> comm.rank()), peer));
      }
      assertTrue(pool.awaitAny().test());
      assertEquals(2 * comm.size() - 1, pool.size());
    }
    assertArrayEquals(longs(inbox.size(), i -> i % comm.size()), inbox.toLongArray());
  }

  static void aPoolDrainsPastAFailure(Communicator comm) {
    RequestPool pool = new RequestPool();
    pool.add(comm.startReceive(new long[1], previous(comm)));
    int[] second = new int[1];
    pool.add(comm.startReceive(second, previous(comm)));
    comm.send(new double[1], next(comm));
    comm.send(new int[] {7}, next(comm));
    assertRefused(IllegalArgumentException.class, pool::close, "float64");
    assertArrayEquals(new int[] {7}, second);
    assertTrue(pool.testAll());
  }

  static void requestsOutliveTheirScope(Communicator comm) {
    Request<NdArray> sending;
    Request<long[]> summing;
    try (MemoryScope _ = MemoryScope.open()) {
      sending = comm.startSend(NdArray.of(longs(40_000, i -> i)), next(comm));
      summing = comm.startAllReduce(longs(40_000, i -> i), Monoid.SUM);
    }
    NdArray.zeros(DType.INT64, 40_000).fill(-1);
    assertArrayEquals(longs(40_000, i -> i), comm.receive(long[].class, previous(comm)));
    assertArrayEquals(longs(40_000, i -> i * comm.size()), summing.await());
    sending.await();
  }

  /** Rank 1 starts its collectives only after rank 0, which has started them, has written to it. */
  static void startingACollectiveDoesNotWait(Communicator comm) {
    if (comm.rank() == 1) {
      assertEquals(1, comm.receive(Integer.class, 0));
    }
    Request<Void> barrier = comm.startBarrier();
    Request<double[]> max = comm.startAllReduce(new double[] {comm.rank()}, Monoid.MAX);
    Request<Long> sum = comm.startAllReduce(1L << comm.rank(), Monoid.SUM);
    if (comm.rank() == 0 && comm.size() > 1) {
      assertFalse(barrier.test());
      comm.send(1, 1);
    }
    assertEquals(comm.size(), comm.allReduce(1, Monoid.SUM));
    assertEquals((1L << comm.size()) - 1, sum.await());
    assertEquals(comm.size() - 1, max.await()[0]);
    barrier.await();
  }

  static void duplicatesKeepMessagesApart(Communicator comm) {
    try (Communicator other = comm.duplicate()) {
      other.send(1, next(comm));
      comm.send(2, next(comm));
      assertEquals(2, comm.receive(Integer.class, Messenger.ANY_SOURCE));
      assertEquals(1, other.receive(Integer.class, Messenger.ANY_SOURCE));
    }
  }
}
