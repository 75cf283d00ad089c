package dev.tartan.bench;

import dev.tartan.array.Monoid;
import dev.tartan.comm.Communicator;
import java.io.IOException;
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
  private static final double MEASURE_SECONDS = 0.5;
  private static final double BATCH_SECONDS = 0.05;
  private static final int MIN_BATCHES = 3;

  private final Communicator comm;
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
    double each = first;
    for (double spent = first; spent < WARM_UP_SECONDS; ) {
      long calls = callsPerBatch(each);
      double seconds = timeBatch(work, calls);
      each = seconds / (double) calls;
      spent += seconds;
    }
    long calls = callsPerBatch(each);
    List<Double> batches = new ArrayList<>();
    for (double spent = 0; batches.size() < MIN_BATCHES || spent < MEASURE_SECONDS; ) {
      batches.add(timeBatch(work, calls));
      spent += batches.getLast();
    }
    Collections.sort(batches);
    double median = (batches.get((batches.size() - 1) / 2) + batches.get(batches.size() / 2)) / 2;
    long peak = comm.allReduce(peakBytes(), Monoid.SUM);
    resultLine = "result " + median / (double) calls + " " + first + " " + value + " " + peak;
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
