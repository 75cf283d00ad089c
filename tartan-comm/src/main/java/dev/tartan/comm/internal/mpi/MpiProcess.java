package dev.tartan.comm.internal.mpi;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Linker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI in this process, which can each be done once. */
final class MpiProcess {
  /** The standard wants both on one thread, and the caller's may be gone by the end. */
  private static final Executor MAIN_THREAD =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("tartan-mpi").daemon().factory());

  private static final int FINALIZE_SECONDS = 15;
  private static final int RANKS_FINALIZED_A_SECOND = 20;

  private static @Nullable MpiLibrary library;

  private MpiProcess() {}

  static MpiLibrary library() {
    return requireNonNull(library);
  }

  /** Returns the number of ranks. */
  static int start(Launcher launcher) {
    MpiLibrary found = MpiLibrary.find(launcher);
    library = found;
    if (launcher.kind() == Launcher.Kind.HYDRA && found.abi() == Abi.OPEN_MPI) {
      throw launcher.notJoined(found + " cannot join them");
    }
    int serialized = Mpi.constant(Abi.Constant.THREAD_SERIALIZED);
    onMainThread(() -> Mpi.INIT_THREAD.call(0, 0, serialized, Mpi.NUMBER.address()));
    if (Mpi.resultInt() < serialized) {
      throw new IllegalStateException(found + " was built without MPI_THREAD_SERIALIZED");
    }
    long world = Mpi.handle(Abi.Handle.COMM_WORLD);
    long errorsReturn = Mpi.handle(Abi.Handle.ERRORS_RETURN);
    Mpi.COMM_SET_ERRHANDLER.call(world, errorsReturn);
    Mpi.COMM_SET_ERRHANDLER.call(Mpi.handle(Abi.Handle.COMM_SELF), errorsReturn);
    Mpi.COMM_SIZE.call(world, Mpi.NUMBER.address());
    int size = Mpi.resultInt();
    if (!launcher.started(size)) {
      throw launcher.notJoined(found + " sees " + size);
    }
    return size;
  }

  /**
   * Collective. Some libraries can wait for ever to disconnect. All ranks have finished by now, so
   * the process may end without that.
   */
  static void end(int ranks) {
    boolean ended =
        CompletableFuture.runAsync(Mpi.FINALIZE::call, MAIN_THREAD)
            .thenApply(_ -> true)
            .completeOnTimeout(
                false, FINALIZE_SECONDS + ranks / RANKS_FINALIZED_A_SECOND, TimeUnit.SECONDS)
            .join();
    if (!ended) {
      // Logging may have shut down already.
      System.err.println(
          "tartan: warning: all ranks have finished, but MPI_Finalize has not returned; exiting without it");
    }
  }

  /**
   * Ends the whole job after this JVM's last shutdown hook, a moment that only the C library tells.
   * It passes the exit status as the handler's second argument.
   */
  static void abortWhenHalting() {
    MpiFunction.of(Linker.nativeLinker().defaultLookup(), "__cxa_atexit", "ppp")
        .invoke(
            library().symbols().findOrThrow("MPI_Abort").address(),
            Mpi.handle(Abi.Handle.COMM_WORLD),
            0);
  }

  private static void onMainThread(Runnable call) {
    try {
      CompletableFuture.runAsync(call, MAIN_THREAD).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
