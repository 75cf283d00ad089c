package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.comm.internal.transport.Transport;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** This process as one rank of an MPI job. MPI starts once, and ends with the process. */
public final class MpiJob {
  /** What each rank runs. */
  public interface RankBody {
    void run(Transport transport, boolean checked, int threads) throws Exception;
  }

  private static final long RUNS = 1;
  private static final long RUNS_CHECKED = 2;
  private static final long POLLS = 4;
  private static final long EXITS = 8;

  /** Lets rank 0 report alone when all ranks fail alike, and other shutdown hooks finish. */
  private static final Duration PAUSE = Duration.ofMillis(300);

  private static final ReentrantLock RUNNING = new ReentrantLock();
  private static @Nullable MpiLibrary library;
  private static @Nullable String failedStart;
  private static volatile @Nullable MpiJob started;

  private final MpiTransport control;
  private final Placement placement;

  private MpiJob(MpiTransport control) {
    this.control = control;
    this.placement = Placement.find(control);
  }

  /** One line for each MPI library that can be loaded here, for {@code tartan doctor}. */
  public static List<String> describeLibraries() {
    List<Launcher.Kind> launchers =
        Launcher.in(System.getenv())
            .map(launcher -> List.of(launcher.kind()))
            .orElse(List.of(Launcher.Kind.OPEN_MPI, Launcher.Kind.HYDRA));
    Set<String> lines = new LinkedHashSet<>();
    for (Launcher.Kind launcher : launchers) {
      try {
        lines.add(MpiLibrary.find(launcher).toString());
      } catch (IllegalStateException missing) {
        lines.add(String.valueOf(missing.getMessage()));
      }
    }
    return List.copyOf(lines);
  }

  /** Runs this rank's body. If it throws, the job ends and this never returns. */
  public static void run(Launcher launcher, boolean checked, RankBody body) {
    if (!RUNNING.tryLock()) {
      throw new IllegalStateException("another thread is already running a body under MPI");
    }
    try {
      MpiJob job = startOnce(launcher);
      try {
        job.runBody(checked, body);
      } catch (Throwable thrown) {
        abort(thrown);
      }
    } finally {
      RUNNING.unlock();
    }
  }

  static MpiLibrary library() {
    return requireNonNull(library);
  }

  private static MpiJob startOnce(Launcher launcher) {
    if (failedStart != null) {
      throw new IllegalStateException(failedStart);
    }
    MpiJob job = started;
    if (job == null) {
      try {
        job = new MpiJob(start(launcher));
      } catch (RuntimeException e) {
        failedStart = String.valueOf(e.getMessage());
        throw e;
      }
      started = job;
      Runtime.getRuntime().addShutdownHook(new Thread(job::finish, "tartan-mpi-finish"));
    }
    return job;
  }

  private static MpiTransport start(Launcher launcher) {
    MpiLibrary found = MpiLibrary.find(launcher.kind());
    library = found;
    if (launcher.kind() == Launcher.Kind.HYDRA && found.abi() == Abi.OPEN_MPI) {
      throw wrongLibrary(launcher, "cannot join them");
    }
    // Serialized, because the thread that ends MPI is a shutdown hook.
    Mpi.INIT_THREAD.call(0, 0, Mpi.constant(Abi.Constant.THREAD_SERIALIZED), Mpi.NUMBER.address());
    if (Mpi.resultInt() < Mpi.constant(Abi.Constant.THREAD_SERIALIZED)) {
      throw new IllegalStateException(found + " was built without MPI_THREAD_SERIALIZED");
    }
    long world = Mpi.handle(Abi.Handle.COMM_WORLD);
    Mpi.COMM_SET_ERRHANDLER.call(world, Mpi.handle(Abi.Handle.ERRORS_RETURN));
    Mpi.COMM_SET_ERRHANDLER.call(
        Mpi.handle(Abi.Handle.COMM_SELF), Mpi.handle(Abi.Handle.ERRORS_RETURN));
    Mpi.COMM_SIZE.call(world, Mpi.NUMBER.address());
    int size = Mpi.resultInt();
    if (size != launcher.ranks()) {
      throw wrongLibrary(launcher, "sees " + size);
    }
    return new MpiTransport(world, IntStream.range(0, size).toArray(), 0, new Progress(false));
  }

  private static IllegalStateException wrongLibrary(Launcher launcher, String symptom) {
    return new IllegalStateException(
        "%s started %d ranks, but %s %s; name the launcher's own library with -D%s=PATH"
            .formatted(launcher.kind(), launcher.ranks(), library(), symptom, MpiLibrary.PROPERTY));
  }

  private void runBody(boolean wantsChecks, RankBody body) throws Exception {
    String poll = System.getProperty("tartan.mpi.poll");
    boolean wantsPolling = poll == null ? placement.oversubscribed() : Boolean.parseBoolean(poll);
    long intents =
        intentsOfAll(RUNS | (wantsChecks ? RUNS_CHECKED : 0) | (wantsPolling ? POLLS : 0));
    if ((intents & EXITS) != 0) {
      throw new IllegalStateException("another rank exited instead of calling run again");
    }
    boolean checked = (intents & RUNS_CHECKED) != 0;
    if (control.size() == 1) {
      body.run(EmbeddedTransport.solo(), checked, placement.threads());
      return;
    }
    Progress progress = new Progress(checked || (intents & POLLS) != 0);
    Transfer farewells = new Transfer().keepingEmptyParts();
    List<Pending> heard = new ArrayList<>();
    for (int peer = 0; checked && peer < control.size(); peer++) {
      if (peer != control.rank()) {
        farewells.send(peer, MemorySegment.NULL);
        heard.add(control.receive(Transport.Channel.LIBRARY, MemorySegment.NULL, peer, Tags.LEFT));
        progress.watch(peer, heard.getLast());
      }
    }
    int[] ranks = IntStream.range(0, control.size()).toArray();
    long comm = MpiTransport.duplicate(control.comm());
    body.run(
        new MpiTransport(comm, ranks, placement.node(), progress), checked, placement.threads());
    heard.add(farewells.start(control, Tags.LEFT));
    heard.forEach(MpiJob::awaitIdly);
  }

  /** Collective: the union of what the ranks mean to do next. */
  private long intentsOfAll(long intent) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bits = arena.allocateFrom(JAVA_LONG, intent);
      NativeReduction union = control.nativeReduction(Monoid.BIT_OR, DType.INT64, 1);
      awaitIdly(requireNonNull(union).startToAll(bits, bits));
      return bits.get(JAVA_LONG, 0);
    }
  }

  /** The other ranks may be busy for hours, so this does not hold a core. */
  private static void awaitIdly(Pending pending) {
    while (!pending.test()) {
      LockSupport.parkNanos(100_000);
    }
  }

  /** Finalizing hangs unless all ranks do, and some launchers take an early exit for success. */
  private void finish() {
    if (!RUNNING.tryLock()) {
      LockSupport.parkNanos(PAUSE.toNanos());
      System.err.println("tartan: rank " + control.rank() + " exited before its body returned");
      endJob();
    }
    if (intentsOfAll(EXITS) != EXITS) {
      System.err.println("tartan: rank " + control.rank() + " exited while others call run again");
      endJob();
    }
    Mpi.FINALIZE.call();
  }

  /** Prints the cause and ends every rank of the job. It does not return. */
  public static void abort(Throwable cause) {
    int rank = requireNonNull(started).control.rank();
    if (rank != 0) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    StringWriter report = new StringWriter();
    cause.printStackTrace(new PrintWriter(report));
    System.err.print("tartan: rank " + rank + " failed: " + report);
    endJob();
  }

  private static void endJob() {
    System.out.flush();
    System.err.flush();
    // The launcher drops output that it has not forwarded when the abort reaches it.
    LockSupport.parkNanos(PAUSE.toNanos() / 3);
    Mpi.ABORT.invoke(Mpi.handle(Abi.Handle.COMM_WORLD), 1);
    Runtime.getRuntime().halt(1);
  }
}
