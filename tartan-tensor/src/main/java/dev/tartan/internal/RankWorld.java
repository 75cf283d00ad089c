package dev.tartan.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.einsum.Machines;
import dev.tartan.internal.print.Printer;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's side of a world: its communicator, its subworlds, and what operations cache on it. */
public final class RankWorld implements World {
  /** From this shard size on, agreeing that an allocation worked costs little beside using it. */
  private static final double AGREED_ALLOCATION_BYTES = 1 << 20;

  private static final class Local {
    static final RankWorld WORLD = root(Communicator.local());
  }

  /** State cached on a world that holds something to free, such as communicators. */
  public interface Resource {
    /** Frees it, collectively, when the world's body has returned. */
    void close();
  }

  private final Communicator comm;
  private final @Nullable RankWorld parent;
  private final List<Integer> members;
  private final Map<List<Long>, RankWorld> subworlds = new LinkedHashMap<>();
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final List<Resource> resources = new ArrayList<>();

  private RankWorld(Communicator comm, @Nullable RankWorld parent, List<Integer> members) {
    this.comm = comm;
    this.parent = parent;
    this.members = members;
  }

  private static RankWorld root(Communicator comm) {
    return new RankWorld(comm, null, IntStream.range(0, comm.size()).boxed().toList());
  }

  public static RankWorld of(World world) {
    return (RankWorld) world;
  }

  public static RankWorld local() {
    return Local.WORLD;
  }

  /** Runs one rank's body. After a failure nothing is closed, since closing is collective. */
  public static void run(Communicator comm, Body body) throws Exception {
    RankWorld world = root(comm);
    Machines.agree(world);
    body.run(world);
    world.close();
  }

  private void close() {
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

  /** Returns the world that {@code World.run} or {@code World.local} made. */
  public RankWorld root() {
    return parent == null ? this : parent.root();
  }

  /** Returns each rank's number in the {@link #root()} world. */
  public List<Integer> members() {
    return members;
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
   * Allocates this rank's shard, with arbitrary contents. Collective: if a large shard does not fit
   * on some rank, all ranks throw.
   */
  public Strided newShard(DType dtype, Distribution distribution) {
    return allocate(
        Distributions.largestShard(distribution), dtype, distribution.localShape(rank()));
  }

  /** As {@link #newShard}, for any array. All ranks give the same estimate of the largest size. */
  public Strided allocate(double largestSize, DType dtype, long... shape) {
    if (size() == 1 || largestSize * dtype.byteSize() < AGREED_ALLOCATION_BYTES) {
      return Strided.empty(dtype, shape);
    }
    return comm.agree(() -> Strided.empty(dtype, shape));
  }

  @Override
  public int rank() {
    return comm.rank();
  }

  @Override
  public int size() {
    return comm.size();
  }

  @Override
  public Communicator comm() {
    return comm;
  }

  @Override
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
            return new RankWorld(group, this, ranks.mapToObj(members::get).toList());
          });
    }
  }

  @Override
  public Scope scope() {
    return TensorScope.open();
  }

  @Override
  public void println(@Nullable Object value) {
    String text = value instanceof Tensor tensor ? Printer.format(tensor) : String.valueOf(value);
    if (rank() == 0) {
      System.out.println(text);
    }
  }

  @Override
  public TensorFactory split(int axis) {
    return Factory.split(this, axis);
  }

  @Override
  public TensorFactory replicated() {
    return Factory.replicated(this);
  }

  @Override
  public TensorFactory distributed(Distribution distribution) {
    return Factory.distributed(this, distribution);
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
