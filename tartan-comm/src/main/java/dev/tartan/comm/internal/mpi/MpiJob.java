package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.Inquiry;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transport;
import dev.tartan.comm.internal.transport.Wait;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** This process as one rank of an MPI job. MPI starts once, and ends with the process. */
public final class MpiJob {
  /** What each rank runs. */
  public interface RankBody {
    void run(Transport transport, boolean strict, int threads) throws Exception;
  }

  private static final long RUNS = 1;
  private static final long RUNS_STRICTLY = 2;
  private static final long POLLS = 4;
  private static final long EXITS = 8;

  /** Lets rank 0 report alone when all ranks fail alike, other hooks finish, and all ranks rest. */
  private static final Duration PAUSE = Duration.ofMillis(300);

  private static final ReentrantLock RUNNING = new ReentrantLock();
  private static @Nullable String failedStart;
  private static volatile @Nullable MpiJob started;

  private final Progress ownProgress = new Progress(true);
  private final MpiTransport control;
  private final Placement placement;
  private final InquiryLine line;
  private final Inquiry inquiry;

  private MpiJob(int size) {
    int[] ranks = IntStream.range(0, size).toArray();
    this.control = new MpiTransport(Mpi.handle(Abi.Handle.COMM_WORLD), 0, ranks, 0, ownProgress);
    this.placement = Placement.find(control);
    this.line = new InquiryLine(control, ownProgress);
    this.inquiry = new Inquiry(control.rank(), size, line, System::nanoTime);
  }

  /** One line for each MPI library that can be loaded here, for {@code tartan doctor}. */
  public static List<String> describeLibraries() {
    return MpiLibrary.describeAll();
  }

  /**
   * Whether the launch needs MPI. An unknown launcher's first task may be its only one, and so runs
   * alone where MPI cannot be tried; any further task is refused.
   */
  public static boolean isNeededBy(Launcher launcher) {
    return !launcher.isUnknown() || launcher.ranks() > 1 || MpiLibrary.existsFor(launcher.kind());
  }

  /** Runs this rank's body. If it throws, the job ends and this never returns. */
  public static void run(Launcher launcher, boolean strict, RankBody body) {
    if (!RUNNING.tryLock()) {
      throw new IllegalStateException("another thread is already running a body under MPI");
    }
    try {
      MpiJob job = startOnce(launcher);
      try {
        job.runBody(strict, body);
      } catch (Throwable thrown) {
        abort(thrown);
      }
    } finally {
      RUNNING.unlock();
    }
  }

  private static MpiJob startOnce(Launcher launcher) {
    if (failedStart != null) {
      throw new IllegalStateException(failedStart);
    }
    MpiJob job = started;
    if (job == null) {
      try {
        job = new MpiJob(MpiProcess.start(launcher));
      } catch (RuntimeException e) {
        failedStart = String.valueOf(e.getMessage());
        throw e;
      }
      started = job;
      Runtime.getRuntime().addShutdownHook(new Thread(job::onExit, "tartan-mpi-finish"));
    }
    return job;
  }

  private void runBody(boolean wantsStrict, RankBody body) throws Exception {
    String poll = System.getProperty("tartan.mpi.poll");
    boolean wantsPolling = poll == null ? placement.oversubscribed() : Boolean.parseBoolean(poll);
    long intents =
        intentsOfAll(
            RUNS | (wantsStrict ? RUNS_STRICTLY : 0) | (wantsPolling ? POLLS : 0), ownProgress);
    if ((intents & EXITS) != 0) {
      throw new IllegalStateException("another rank exited instead of calling run again");
    }
    Progress progress = new Progress((intents & POLLS) != 0);
    Progress outer = line.watch(progress);
    progress.watch(inquiry);
    boolean alone = control.size() == 1;
    Transport transport =
        alone ? EmbeddedTransport.solo() : control.duplicate(placement.node(), progress);
    body.run(transport, alone || (intents & RUNS_STRICTLY) != 0, placement.threads());

    // A rank that has left answers until all have, and no note is left on its way.
    idle(progress, inquiry::isSettled);
    long _ = intentsOfAll(0, progress);
    line.flush();
    line.watch(outer);
  }

  /** Collective: the union of what the ranks mean to do next. */
  private long intentsOfAll(long intent, Progress waiting) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bits = arena.allocateFrom(JAVA_LONG, intent);
      NativeReduction union = control.nativeReduction(Monoid.BIT_OR, DType.INT64, 1);
      Pending pending = requireNonNull(union).startToAll(bits, bits);
      idle(waiting, pending::test);
      return bits.get(JAVA_LONG, 0);
    }
  }

  /** Outside a body there is nothing for an interrupt to end. */
  private static void idle(Progress waiting, BooleanSupplier condition) {
    boolean[] interrupted = {false};
    waiting.until(
        () -> {
          interrupted[0] |= Thread.interrupted();
          return condition.getAsBoolean();
        },
        () -> Wait.LEFT);
    if (interrupted[0]) {
      Thread.currentThread().interrupt();
    }
  }

  /** Finalizing hangs unless all ranks do, and some launchers take an early exit for success. */
  private void onExit() {
    if (!RUNNING.tryLock()) {
      if (isExitBySignal()) {
        // The program's own hook may hold the process until the body has saved its work.
        MpiProcess.abortWhenHalting();
        pause(PAUSE);
        return;
      }
      endJobAfter(PAUSE, "rank " + control.rank() + " exited before its body returned\n");
    }
    if (intentsOfAll(EXITS, ownProgress) != EXITS) {
      endJobAfter(
          Duration.ZERO, "rank " + control.rank() + " exited while others call run again\n");
    }
    placement.close();
    if (placement.spansNodes() && MpiProcess.library().abi() != Abi.OPEN_MPI) {
      restTogether();
    }
    MpiProcess.end(control.size());
  }

  /**
   * Collective. MPICH over TCP has each disconnect acknowledged, and stops answering once its own
   * are. A rank that still polls would acknowledge before it has asked, and then wait for ever.
   */
  private void restTogether() {
    // One native call, which no pause of the JVM can stretch.
    Mpi.BARRIER.call(control.comm());
    pause(PAUSE);
  }

  /** The JVM runs the shutdown from a thread that it names after the signal. */
  private static boolean isExitBySignal() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
  }

  /** The ranks of the job. */
  static int[] everyone() {
    return IntStream.range(0, requireNonNull(started).control.size()).toArray();
  }

  /** Prints the cause and ends every rank of the job. It does not return. */
  static void abort(Throwable cause) {
    int rank = requireNonNull(started).control.rank();
    StringWriter report = new StringWriter();
    cause.printStackTrace(new PrintWriter(report));
    endJobAfter(rank == 0 ? Duration.ZERO : PAUSE, "rank " + rank + " failed: " + report);
  }

  private static void endJobAfter(Duration delay, String report) {
    pause(delay);
    System.out.flush();
    System.err.print("tartan: " + report);
    System.err.flush();
    // The launcher drops output that it has not forwarded when the abort reaches it.
    pause(PAUSE.dividedBy(3));
    Mpi.ABORT.invoke(Mpi.handle(Abi.Handle.COMM_WORLD), 1);
    Runtime.getRuntime().halt(1);
  }

  private static void pause(Duration time) {
    for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}
