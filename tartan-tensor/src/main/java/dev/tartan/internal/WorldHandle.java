package dev.tartan.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.exec.Executor;
import dev.tartan.internal.exec.Printer;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Ranks;
import dev.tartan.layout.Distribution;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link World}. */
public final class WorldHandle implements World {
  private final RankWorld ranks;

  private WorldHandle(RankWorld ranks) {
    this.ranks = ranks;
  }

  public static World of(Ranks ranks) {
    return ((RankWorld) ranks).attachment(WorldHandle.class, WorldHandle::new);
  }

  public static RankWorld ranks(World world) {
    return ((WorldHandle) world).ranks;
  }

  /** Runs one rank's body. After a failure nothing is closed, since closing is collective. */
  public static void run(Communicator comm, Body body) throws Exception {
    RankWorld world = Executor.worldOf(comm);
    body.run(of(world));
    world.close();
  }

  @Override
  public int rank() {
    return ranks.rank();
  }

  @Override
  public int size() {
    return ranks.size();
  }

  @Override
  public Communicator comm() {
    return ranks.comm();
  }

  @Override
  public World subworld(int color) {
    return of(ranks.subworld(color));
  }

  @Override
  public Scope scope() {
    return ScopeHandle.open();
  }

  @Override
  public void println(@Nullable Object value) {
    String text =
        value instanceof Tensor tensor
            ? Printer.format(TensorHandle.value(tensor))
            : String.valueOf(value);
    if (rank() == 0) {
      System.out.println(text);
    }
  }

  @Override
  public TensorFactory split(int axis) {
    return new FactoryHandle(Factory.split(ranks, axis));
  }

  @Override
  public TensorFactory replicated() {
    return new FactoryHandle(Factory.replicated(ranks));
  }

  @Override
  public TensorFactory distributed(Distribution distribution) {
    return new FactoryHandle(Factory.distributed(ranks, distribution));
  }

  @Override
  public String toString() {
    return ranks.toString();
  }
}
