package dev.tartan.bench;

import dev.tartan.array.Monoid;
import dev.tartan.comm.Communicator;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Times one turn by the method in bench/README.md. The slowest rank's time counts. */
final class Stopwatch {
  private static final double WARM_UP_SECONDS = 0.5;
  private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();
  private static final double LONGEST_WARM_UP_SECONDS = 12;
  private static final double MEASURE_SECONDS = 0.5;
  private static final double BATCH_SECONDS = 0.05;
  private static final int MIN_BATCHES = 3;
  private static final double ENOUGH_SECONDS = 1;

  private final Communicator comm;
  private long compileMillis = COMPILER.getTotalCompilationTime();
  private String resultLine = "the suite measured nothing";

  /** Holds a result for a moment, so that the JIT cannot drop the work. */
  @Nullable Object sink;

  Stopwatch(Communicator comm) throws IOException {
    this.comm = comm;
    // Resets the resident high-water mark.
    Files.writeString(Path.of("/proc/self/clear_refs"), "5");
  }

  /** Times {@code work}. Every rank calls {@code checksum} on the first result; rank 0's counts. */
  <T> void measure(Supplier<T> work, ToDoubleFunction<T> checksum) throws IOException {
    List<T> results = new ArrayList<>();
    double first = timeBatch(() -> results.add(work.get()), 1);
    double value = checksum.applyAsDouble(results.removeFirst());
    long calls = callsPerBatch(warmUp(work, first));
    List<Double> batches = new ArrayList<>();
    for (double spent = 0;
        spent < (batches.size() < MIN_BATCHES ? ENOUGH_SECONDS : MEASURE_SECONDS); ) {
      batches.add(timeBatch(work, calls));
      spent += batches.getLast();
    }
    Collections.sort(batches);
    double median = (batches.get((batches.size() - 1) / 2) + batches.get(batches.size() / 2)) / 2;
    long peak = comm.allReduce(peakBytes(), Monoid.SUM);
    resultLine = "result " + median / (double) calls + " " + first + " " + value + " " + peak;
  }

  /** Runs until the JIT compiler has gone quiet, and returns the seconds of one call. */
  private double warmUp(Supplier<?> work, double first) {
    double each = first;
    double spent = first;
    boolean compiling = isCompiling(first);
    while (spent < WARM_UP_SECONDS || (compiling && spent < LONGEST_WARM_UP_SECONDS)) {
      double window = 0;
      do {
        long calls = callsPerBatch(each);
        double seconds = timeBatch(work, calls);
        each = seconds / (double) calls;
        window += seconds;
      } while (window < WARM_UP_SECONDS);
      spent += window;
      compiling = isCompiling(window);
    }
    return each;
  }

  /** Whether some rank's compiler was busy for a tenth of the seconds since the last call. */
  private boolean isCompiling(double seconds) {
    long before = compileMillis;
    compileMillis = COMPILER.getTotalCompilationTime();
    boolean busy = (double) (compileMillis - before) / 1e3 > seconds / 10 || isWarmingLoops();
    return comm.allReduce(busy ? 1L : 0L, Monoid.MAX) > 0;
  }

  /**
   * The compiler's time counts only once it has finished, so a loop that waits for it counts too.
   */
  private static boolean isWarmingLoops() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(t -> t.getName().equals("tartan-warmer") && t.getState() != Thread.State.WAITING);
  }

  String resultLine() {
    return resultLine;
  }

  private static long callsPerBatch(double secondsEach) {
    return (long) Math.ceil(BATCH_SECONDS / secondsEach);
  }

  private double timeBatch(Supplier<?> work, long calls) {
    comm.barrier();
    long start = System.nanoTime();
    for (long i = 0; i < calls; i++) {
      sink = work.get();
      sink = null;
    }
    return comm.allReduce((double) (System.nanoTime() - start) / 1e9, Monoid.MAX);
  }

  private static long peakBytes() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
  }
}
