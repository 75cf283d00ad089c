package dev.tartan.array.internal.contract;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.copy.Odometer;
import dev.tartan.array.internal.copy.Nests;
import java.lang.invoke.MethodHandles;
import java.util.List;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;

/** Runs an {@link OrderedProduct} of any shape and semiring in scalar code, without packing. */
final class OrderedChains {
  /** The loop of {@link ChainLoops}. */
  interface Loops {
    /**
     * Adds the current block of terms to {@code count} outputs.
     *
     * @param fresh whether the outputs count as zero
     */
    void add(OrderedSums block, long[] a, long[] b, long[] c, int count, boolean fresh);
  }

  private static final ClassClones<Loops> CLONES =
      new ClassClones<>(MethodHandles.lookup(), ChainLoops.class, Loops.class);

  /** Outputs that read long runs go a few at a time, so that the prefetcher can follow them. */
  private static final int ALONG_RUNS = 4;

  /** Others share cache lines with their neighbours. */
  private static final int SIDE_BY_SIDE = 256;

  private static final long WORK_PER_THREAD = 1 << 17;

  private final Job outputs;
  private final List<Axis> summed;
  private final List<Axis> kept;
  private final Loops loops;
  private final int together;

  /** Prepares to sum some more axes at every point of a job that sums none. */
  OrderedChains(Job outputs, List<Axis> summed) {
    this.outputs = outputs;
    this.summed = summed;
    Role larger = outputs.elements(Role.A) >= outputs.elements(Role.B) ? Role.A : Role.B;
    kept = Nests.sorted(outputs.axes(), larger);
    int bytes = outputs.dtype().byteSize();
    boolean runs = summed.size() == 1 && Math.abs(summed.getFirst().stride(larger)) <= 2L * bytes
        && summed.getFirst().extent() > OrderedSums.DEPTH;
    together = runs ? ALONG_RUNS : SIDE_BY_SIDE;
    SemiringOps ring = outputs.ring();
    boolean plusTimes = ring.kind() == SemiringOps.Kind.PLUS_TIMES;
    loops = CLONES.keptBy(ring.add(), ring.doubleAdd(), ring.doubleMultiply(), ring.zero(), bytes, plusTimes);
  }

  void run() {
    Parallel.ranges(outputs.work(), Math.max(1, WORK_PER_THREAD / Nests.count(summed)), this::run);
  }

  private void run(long from, long to) {
    OrderedSums block = new OrderedSums(summed);
    Odometer at = new Odometer(kept, from);
    int most = (int) Math.min(together, to - from);
    long[] a = new long[most];
    long[] b = new long[most];
    long[] c = new long[most];
    for (long next = from; next < to; next += most) {
      int count = (int) Math.min(most, to - next);
      for (int i = 0; i < count; i++, at.advance()) {
        a[i] = outputs.a().address() + at.a();
        b[i] = outputs.b().address() + at.b();
        c[i] = outputs.c().address() + at.c();
      }
      loops.add(block, a, b, c, count, !outputs.add());
      while (block.advance()) {
        loops.add(block, a, b, c, count, false);
      }
      Interruption.check();
    }
  }
}
