package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Codec;
import dev.tartan.comm.ObjectCommunicator;
import dev.tartan.comm.Received;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Objects as rows of bytes. */
public final class EncodedObjects<T> implements ObjectCommunicator<T> {
  private record Packet(Strided bytes, Parts parts) {}

  private final RankCommunicator comm;
  private final Codec<T> codec;

  EncodedObjects(RankCommunicator comm, Codec<T> codec) {
    this.comm = comm;
    this.codec = requireNonNull(codec, "codec");
  }

  @Override
  public T broadcast(@Nullable T value, int root) {
    byte[] bytes =
        comm.broadcast(comm.agree(() -> comm.rank() == root ? encode(value) : new byte[0]), root);
    return comm.agree(() -> codec.decode(bytes));
  }

  @Override
  public List<T> gather(T value, int root) {
    return decoded(() -> comm.exchange(packet(value)).gather(root));
  }

  @Override
  public List<T> allGather(T value) {
    return decoded(() -> comm.exchange(packet(value)).allGather());
  }

  @Override
  public T scatter(@Nullable List<T> values, int root) {
    return decoded(
            () -> {
              Packet out = comm.agree(() -> pack(comm.rank() == root ? values : List.of()));
              return comm.exchange(out.bytes).counts(out.parts.counts()).scatter(root);
            })
        .getFirst();
  }

  @Override
  public List<T> allToAll(List<T> values) {
    return decoded(
        () -> {
          Packet out = comm.agree(() -> pack(values));
          return comm.allToAllV(out.bytes, out.parts.counts());
        });
  }

  @Override
  public SortedMap<Integer, T> sparseAllToAll(Map<Integer, T> values) {
    try (MemoryScope _ = MemoryScope.open()) {
      Call call = comm.member().call("sparseAllToAll of objects");
      SortedMap<Integer, T> sorted = call.prepare(() -> new TreeMap<>(values));
      Packet out = call.agree(() -> pack(sorted.values()));
      int[] destinations = sorted.keySet().stream().mapToInt(Integer::intValue).toArray();
      Received<Strided> in = comm.sparseAllToAll(out.bytes, destinations, out.parts.counts());
      List<T> decoded = call.agree(() -> decode(in));
      int[] sources = in.sources();
      SortedMap<Integer, T> bySource = new TreeMap<>();
      IntStream.range(0, sources.length).forEach(i -> bySource.put(sources[i], decoded.get(i)));
      return bySource;
    }
  }

  @Override
  public Optional<T> reduce(T value, BinaryOperator<T> operator, int root) {
    return fold(gather(value, root), operator);
  }

  @Override
  public T allReduce(T value, BinaryOperator<T> operator) {
    return broadcast(reduce(value, operator, 0).orElse(null), 0);
  }

  @Override
  public T scan(T value, BinaryOperator<T> operator) {
    return fold(allGather(value).subList(0, comm.rank() + 1), operator).orElseThrow();
  }

  @Override
  public Optional<T> exscan(T value, BinaryOperator<T> operator) {
    return fold(allGather(value).subList(0, comm.rank()), operator);
  }

  @Override
  public void send(T value, int destination) {
    comm.send(encode(value), destination);
  }

  @Override
  public T receive(int source) {
    return codec.decode(comm.receive(byte[].class, source));
  }

  private Optional<T> fold(List<T> values, BinaryOperator<T> operator) {
    return comm.agree(() -> values.stream().reduce(operator));
  }

  private byte[] encode(@Nullable T value) {
    return requireNonNull(
        codec.encode(requireNonNull(value, "the value is null")), "the codec returned null");
  }

  private Strided packet(T value) {
    return comm.agree(() -> JavaArrays.copyOf(encode(value)));
  }

  private Packet pack(@Nullable Collection<T> values) {
    List<byte[]> encoded =
        requireNonNull(values, "the values are null").stream().map(this::encode).toList();
    Parts parts = Parts.packed(encoded.stream().mapToLong(bytes -> bytes.length).toArray());
    Strided joined = Strided.empty(DType.INT8, parts.total());
    MemorySegment[] slots = parts.cut(joined.segment(), 1);
    for (int i = 0; i < slots.length; i++) {
      slots[i].copyFrom(MemorySegment.ofArray(encoded.get(i)));
    }
    return new Packet(joined, parts);
  }

  private List<T> decoded(Supplier<Received<Strided>> exchange) {
    try (MemoryScope _ = MemoryScope.open()) {
      Received<Strided> received = exchange.get();
      return comm.agree(() -> decode(received));
    }
  }

  private List<T> decode(Received<Strided> received) {
    return IntStream.range(0, received.sources().length)
        .mapToObj(part -> codec.decode(received.part(part).toByteArray()))
        .toList();
  }
}
