package dev.tartan;

import dev.tartan.comm.Communicator;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.exec.Executor;
import dev.tartan.layout.Distribution;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that run one program together, as one of them sees them.
 *
 * <p>A world makes tensors and picks their distribution; {@link #split}, {@link #replicated} and
 * {@link #distributed} are the same factory with a chosen one. A world of several ranks belongs to
 * the thread that runs its body.
 *
 * {@snippet :
 * World.run(world -> {
 *   Tensor a = world.split(0).random(42).uniform(4096, 4096);
 *   world.println(a.sum().toDouble());
 * });
 * }
 */
public sealed interface World extends TensorFactory permits WorldHandle {

  /** The program that every rank runs. */
  @FunctionalInterface
  interface Body {
    /** Runs one rank's part. An exception ends the whole job. */
    void run(World world) throws Exception;
  }

  /**
   * Runs {@code body} on every rank: MPI's if a launcher started this process, and else as many
   * embedded ranks as the property {@code tartan.ranks} says (by default one, on all cores). It may
   * be called again. Collective.
   */
  static void run(Body body) {
    Communicator.run(comm -> WorldHandle.run(comm, body));
  }

  /**
   * Runs {@code body} on embedded ranks, which are threads of this process, and waits for them. If
   * a rank fails, this throws with that rank's exception as the cause. Not collective.
   */
  static void run(int ranks, Body body) {
    Communicator.run(ranks, comm -> WorldHandle.run(comm, body));
  }

  /**
   * Returns this process's world of one rank, which needs no callback and which any number of
   * threads may use at once. Not collective.
   */
  static World local() {
    return WorldHandle.of(Executor.local());
  }

  /** Returns this rank's number, from 0. Not collective. */
  int rank();

  /** Returns the number of ranks. Not collective. */
  int size();

  /** Returns the communicator of these ranks, for messages of your own. Not collective. */
  Communicator comm();

  /**
   * Returns the world of the ranks that give the same {@code color}, in their present order. The
   * same colours give the same world again, and it ends with this one. Collective.
   */
  World subworld(int color);

  /** Opens a scope, which frees the tensors that this thread makes in it. Not collective. */
  Scope scope();

  /** Prints {@code value} once, from rank 0. A tensor prints as in NumPy, which is collective. */
  void println(@Nullable Object value);

  /** Returns a factory whose tensors are cut into even blocks along an axis. Not collective. */
  TensorFactory split(int axis);

  /** Returns a factory whose tensors are whole on every rank. Not collective. */
  TensorFactory replicated();

  /** Returns a factory of tensors with this distribution, and so its shape. Not collective. */
  TensorFactory distributed(Distribution distribution);
}
