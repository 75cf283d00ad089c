package dev.tartan.internal.exec.common;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Ranks;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's side of a world: its communicator, its subworlds, and what operations cache on it. */
public final class RankWorld implements Ranks {
  /** From this size on, agreeing that an allocation worked costs little beside using it. */
  public static final double AGREED_BYTES = 1 << 20;

  /** State cached on a world that holds something to free, such as communicators. */
  public interface Resource {
    /** Frees it, collectively, when the world's body has returned. */
    void close();
  }

  final Agreement agreement;
  private final Communicator comm;
  private final Interpreter executor;
  private final @Nullable RankWorld parent;
  private final List<Integer> members;
  private final Map<List<Long>, RankWorld> subworlds = new LinkedHashMap<>();
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final List<Resource> resources = new ArrayList<>();

  public RankWorld(Communicator comm, Interpreter executor) {
    this(comm, executor, null, IntStream.range(0, comm.size()).boxed().toList());
  }

  private RankWorld(
      Communicator comm, Interpreter executor, @Nullable RankWorld parent, List<Integer> members) {
    this.comm = comm;
    this.agreement = new Agreement(comm);
    this.executor = executor;
    this.parent = parent;
    this.members = members;
  }

  /** Frees what the world holds. Collective. */
  public void close() {
    for (RankWorld subworld : subworlds.values()) {
      subworld.close();
      subworld.comm.close();
    }
    resources.forEach(Resource::close);
  }

  /** Returns the world from which this one was split, if it was. */
  public @Nullable RankWorld parent() {
    return parent;
  }

  @Override
  public RankWorld root() {
    return parent == null ? this : parent.root();
  }

  @Override
  public List<Integer> members() {
    return members;
  }

  @Override
  public Interpreter executor() {
    return executor;
  }

  @Override
  public int rank() {
    return comm.rank();
  }

  @Override
  public int size() {
    return members.size();
  }

  /** Returns this world's one object of a class, making it on first use. */
  public <T> T attachment(Class<T> type, Function<RankWorld, T> make) {
    Object attached = attachments.get(type);
    if (attached != null) {
      return type.cast(attached);
    }
    // Not computeIfAbsent: making one attachment may need another.
    synchronized (attachments) {
      attached = attachments.get(type);
      if (attached == null) {
        attached = make.apply(this);
        attachments.put(type, attached);
        if (attached instanceof Resource resource) {
          resources.add(resource);
        }
      }
      return type.cast(attached);
    }
  }

  /**
   * Returns the communicator for the next exchange, once no rank has failed; see {@link Agreement}.
   * Every rank calls it, after all local work that comes before the exchange.
   */
  public Communicator meet() {
    agreement.meet();
    return comm;
  }

  /** Returns the communicator for use outside operations. */
  public Communicator comm() {
    return comm;
  }

  /** Announces that, until the next exchange, some rank may allocate so much. */
  public void expect(double bytes) {
    if (bytes >= AGREED_BYTES && size() > 1) {
      agreement.announce();
    }
  }

  /** As {@link #expect}, for each step until the operation ends. */
  public void expectThroughout(double bytes) {
    if (bytes >= AGREED_BYTES && size() > 1) {
      agreement.watch();
    }
  }

  /** Runs work that may fail on some ranks at any size, as a user's function or a check may. */
  public <T extends @Nullable Object> T fallible(Supplier<T> work) {
    try {
      return work.get();
    } finally {
      expect(AGREED_BYTES);
    }
  }

  /** As {@link #fallible(Supplier)}, with no result. */
  public void fallible(Runnable work) {
    try {
      work.run();
    } finally {
      expect(AGREED_BYTES);
    }
  }

  /** Allocates this rank's shard, with arbitrary contents. Every rank calls it. */
  public Strided newShard(DType dtype, Distribution distribution) {
    return allocate(
        Distributions.largestShard(distribution), dtype, distribution.localShape(rank()));
  }

  /** As {@link #newShard}, for any array. All ranks give the same estimate of the largest size. */
  public Strided allocate(double largestSize, DType dtype, long... shape) {
    expect(largestSize * dtype.byteSize());
    return Strided.empty(dtype, shape);
  }

  /** Returns the world of the ranks that give the same colour. Collective. */
  public RankWorld subworld(int color) {
    long[] colors = comm.allGather((long) color);
    // Each rank is named by the first of its colour, so that renamed colours share a communicator.
    List<Long> named = Arrays.stream(colors).boxed().toList();
    List<Long> groups = named.stream().map(each -> (long) named.indexOf(each)).toList();
    synchronized (subworlds) {
      return subworlds.computeIfAbsent(
          groups,
          _ -> {
            IntStream ranks = IntStream.range(0, size()).filter(rank -> colors[rank] == color);
            Communicator group = comm.split(groups.get(rank()).intValue());
            return new RankWorld(group, executor, this, ranks.mapToObj(members::get).toList());
          });
    }
  }

  @Override
  public String toString() {
    String ranks = size() + (size() == 1 ? " rank" : " ranks");
    if (parent != null) {
      return "the subworld of ranks " + members + " in " + root();
    }
    return "world " + Integer.toHexString(System.identityHashCode(comm)) + " of " + ranks;
  }
}
