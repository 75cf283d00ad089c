package dev.tartan.comm.internal;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.Codec;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.Exchange;
import dev.tartan.comm.Grid;
import dev.tartan.comm.Located;
import dev.tartan.comm.Neighborhood;
import dev.tartan.comm.ObjectCommunicator;
import dev.tartan.comm.Reduce;
import dev.tartan.comm.Request;
import dev.tartan.comm.internal.transport.Pending;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Communicator}. It hands each call to the class that does it. */
public final class RankCommunicator extends TaggedMessenger implements Communicator {
  RankCommunicator(Member member) {
    super(member, new Inbox(member.transport()), 0);
  }

  @Override
  public int rank() {
    return member().rank();
  }

  @Override
  public int size() {
    return member().size();
  }

  @Override
  public void barrier() {
    member().call("barrier").agree();
  }

  @Override
  @SuppressWarnings("NullAway") // A Void has no other value.
  public Request<Void> startBarrier() {
    Call call = member().call("startBarrier");
    // Comparing the calls is a barrier already.
    Supplier<Pending> pending = () -> new Background(member(), call).start(Pending::complete);
    return Operation.of(member(), "barrier", pending, List.of(), () -> null);
  }

  @Override
  public <T extends @Nullable Object> T agree(Supplier<T> step) {
    return member().call(Disagreement.AGREE).agree(step);
  }

  @Override
  public Communicator split(int color, int key) {
    Call call = member().call("split");
    call.offer((long) color << Integer.SIZE | Integer.toUnsignedLong(key)).agree();
    long[] offers = call.offers();
    int[] members =
        IntStream.range(0, size())
            .filter(rank -> offers[rank] >> Integer.SIZE == color)
            .boxed()
            .sorted(Comparator.comparingInt(rank -> (int) offers[rank]))
            .mapToInt(Integer::intValue)
            .toArray();
    return new RankCommunicator(
        new Member(member().transport().subgroup(members), member().state()));
  }

  @Override
  public Communicator splitByNode() {
    return split(member().transport().node());
  }

  @Override
  public Neighborhood graph(int[] destinations) {
    return Edges.connect(this, null, destinations);
  }

  @Override
  public Neighborhood graph(int[] sources, int[] destinations) {
    return Edges.connect(this, () -> sources, destinations);
  }

  @Override
  public Grid grid(int[] extents, boolean[] periodic) {
    return CartesianGrid.of(this, extents, periodic);
  }

  @Override
  public <A> A broadcast(@Nullable A value, int root) {
    return Scoped.run(value, null, () -> Broadcasts.broadcast(member(), value, root));
  }

  @Override
  public <A> A broadcastInto(A array, int root) {
    return Scoped.run(array, null, () -> Broadcasts.broadcastInto(member(), array, root));
  }

  @Override
  public <A> Exchange<A> exchange(@Nullable A data) {
    return new RowExchange<>(member(), data);
  }

  @Override
  public long[] allGather(long value) {
    return Scalars.allGather(member(), DType.INT64, value);
  }

  @Override
  public double[] allGather(double value) {
    long[] bits = Scalars.allGather(member(), DType.FLOAT64, Double.doubleToRawLongBits(value));
    return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
  }

  @Override
  public <A> Reduce<A> reduction(A data, Monoid monoid) {
    return new Reduction<>(member(), data, monoid);
  }

  @Override
  public <R extends Record> Reduce<R[]> reduction(R[] records, BinaryOperator<R> operator) {
    return new Reduction<>(member(), records, () -> Combiner.ofRecords(records, operator));
  }

  @Override
  public <A> Reduce<A> reductionOfDoubles(A data, DoubleBinaryOperator operator) {
    return new Reduction<>(member(), data, () -> Combiner.ofDoubles(operator));
  }

  @Override
  public <A> Reduce<A> reductionOfLongs(A data, LongBinaryOperator operator) {
    return new Reduction<>(member(), data, () -> Combiner.ofLongs(operator));
  }

  @Override
  public long allReduce(long value, Monoid monoid) {
    return Scalars.allReduce(member(), DType.INT64, value, monoid);
  }

  @Override
  public double allReduce(double value, Monoid monoid) {
    long bits = Double.doubleToRawLongBits(value);
    return Double.longBitsToDouble(Scalars.allReduce(member(), DType.FLOAT64, bits, monoid));
  }

  @Override
  @SuppressWarnings("unchecked")
  public <R extends Record> R allReduce(R value, BinaryOperator<R> operator) {
    // A null is left for the reduction to refuse, on all ranks.
    R[] one = (R[]) Array.newInstance(value == null ? Located.class : value.getClass(), 1);
    one[0] = value;
    return reduction(one, operator).toAll()[0];
  }

  @Override
  public long scan(long value, Monoid monoid) {
    return Scalars.fold(member(), "scan of a number", DType.INT64, value, monoid, rank() + 1);
  }

  @Override
  public double scan(double value, Monoid monoid) {
    return fold("scan of a number", value, monoid, rank() + 1);
  }

  @Override
  public long exscan(long value, Monoid monoid) {
    return Scalars.fold(member(), "exscan of a number", DType.INT64, value, monoid, rank());
  }

  @Override
  public double exscan(double value, Monoid monoid) {
    return fold("exscan of a number", value, monoid, rank());
  }

  private double fold(String operation, double value, Monoid monoid, int ranks) {
    long bits = Double.doubleToRawLongBits(value);
    return Double.longBitsToDouble(
        Scalars.fold(member(), operation, DType.FLOAT64, bits, monoid, ranks));
  }

  @Override
  public <T> ObjectCommunicator<T> objects(Codec<T> codec) {
    return new EncodedObjects<>(this, codec);
  }

  @Override
  public long bytesSent() {
    return member().state().bytesSent();
  }

  @Override
  public long bytesReceived() {
    return member().state().bytesReceived();
  }

  @Override
  public void close() {
    if (!equals(Jobs.local())) {
      member().close();
    }
  }

  @Override
  public String toString() {
    return "Communicator(rank " + rank() + " of " + size() + ")";
  }
}
