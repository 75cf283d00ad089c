package dev.tartan.plan.internal.cost;

/**
 * What all ranks of a world agree on about where they run.
 *
 * @param threads the kernel threads of each rank
 * @param memoryBytes the default memory budget of each rank
 */
public record Machine(int ranks, int threads, long memoryBytes, Costs costs) {
  // A few cores are enough to saturate a memory controller.
  private static final int THREADS_PER_MEMORY_CHANNEL = 4;

  /** The seconds that one rank, with all its threads, takes for some work. */
  public double seconds(Cost cost, double units) {
    int speedup =
        switch (cost) {
          case CALL, LATENCY, MOVED_BYTE, REDUCED_BYTE, SPARSE_MOVE -> 1;
          case MEMORY_BYTE -> Math.min(threads, THREADS_PER_MEMORY_CHANNEL);
          case FLOP, SPARSE_ENTRY, SPARSE_FLOP, SPARSE_PRODUCT -> threads;
        };
    return costs.seconds(cost, units) / speedup;
  }

  /** The latency of an exchange with some partners, whose messages travel side by side. */
  public double latency(int partners) {
    return seconds(Cost.LATENCY, Integer.SIZE - Integer.numberOfLeadingZeros(partners));
  }
}
