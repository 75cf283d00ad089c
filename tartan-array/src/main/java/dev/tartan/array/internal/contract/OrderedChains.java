package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.OrderedSums.DEPTH;

import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Runs an {@link OrderedProduct} of any shape and semiring in scalar code, without packing. A chain
 * of multiply-adds waits for its last step, so several run side by side: those of the outputs along
 * one line, or else those of one output's blocks.
 */
final class OrderedChains {
  /** The loops of {@link ChainLoops}. */
  interface Loops {
    /** Adds {@code depth} terms, a step of {@code term} apart, to each chain along a line. */
    void extend(double[] chains, int count, long a, long b, Axis line, Axis term, int depth);

    /** Adds each chain to its output, or to zero if {@code fresh}, and starts the chain again. */
    void finish(double[] chains, int count, long c, long step, boolean fresh);
  }

  private static final ClassClones<Loops> CLONES =
      new ClassClones<>(MethodHandles.lookup(), ChainLoops.class, Loops.class);
  private static final Axis POINT = new Axis(1, 0, 0, 0);

  /** Chains that read long runs go a few at a time, so that the prefetcher can follow them. */
  private static final int FEW = 8;

  private static final int MANY = 2048;
  private static final long WORK_PER_THREAD = 1 << 17;

  private final Job outputs;
  private final Loops loops;
  private final Axis line;
  private final List<Axis> lines;
  private final Axis term;
  private final List<Axis> runs;
  private final int width;

  /** Prepares to sum some more axes at every point of a job that sums none. */
  OrderedChains(Job job, List<Axis> summed) {
    SemiringOps ring = job.ring();
    boolean plusTimes = ring.kind() == SemiringOps.Kind.PLUS_TIMES;
    boolean swap = plusTimes && job.elements(Role.A) < job.elements(Role.B);
    outputs = swap ? job.swapped() : job;
    loops =
        CLONES.keptBy(
            ring.add(),
            ring.doubleAdd(),
            ring.doubleMultiply(),
            ring.zero(),
            job.dtype().byteSize(),
            plusTimes);
    runs = OrderedSums.joined(swap ? summed.stream().map(Axis::swapped).toList() : summed);
    term = runs.isEmpty() ? POINT : runs.removeFirst();
    lines = new ArrayList<>(Nests.sorted(outputs.axes(), Role.A));
    line =
        lines.stream()
            .max(Comparator.comparingLong(axis -> Math.min(axis.extent(), FEW)))
            .orElse(POINT);
    lines.remove(line);
    boolean longRuns = term.extent() > DEPTH && Axis.distance(term.a()) < Axis.distance(line.a());
    long even = Math.ceilDiv(line.extent(), lines.isEmpty() ? Parallel.threads() : 1);
    width = longRuns ? FEW : (int) Math.min(MANY, even);
  }

  void run() {
    long pieces = Math.ceilDiv(line.extent(), width);
    double work = (double) term.extent() * (double) Nests.count(runs) * width;
    Parallel.ranges(
        pieces * Nests.count(lines),
        (long) Math.ceil(WORK_PER_THREAD / work),
        (from, to) -> {
          double[] chains = new double[Math.max(width, FEW)];
          Arrays.fill(chains, outputs.ring().zero());
          Odometer at = new Odometer(lines, from / pieces);
          for (long piece = from; piece < to; piece++) {
            long first = piece % pieces * width;
            int count = (int) Math.min(width, line.extent() - first);
            long a = outputs.a().address() + at.a() + first * line.a();
            long b = outputs.b().address() + at.b() + first * line.b();
            long c = outputs.c().address() + at.c() + first * line.c();
            if (count < 4 && runs.isEmpty() && term.extent() >= 4 * DEPTH) {
              for (int i = 0; i < count; i++) {
                byBlocks(chains, a + i * line.a(), b + i * line.b(), c + i * line.c());
              }
            } else {
              alongLine(chains, count, a, b, c);
            }
            if (first + count == line.extent()) {
              at.advance();
            }
          }
        });
  }

  private void alongLine(double[] chains, int count, long a, long b, long c) {
    boolean fresh = !outputs.add();
    int filled = 0;
    Odometer run = new Odometer(runs, 0);
    do {
      for (long k = 0; k < term.extent(); ) {
        int depth = (int) Math.min(DEPTH - filled, term.extent() - k);
        loops.extend(
            chains,
            count,
            a + run.a() + k * term.a(),
            b + run.b() + k * term.b(),
            line,
            term,
            depth);
        k += depth;
        filled = (filled + depth) % DEPTH;
        if (filled == 0) {
          loops.finish(chains, count, c, line.c(), fresh);
          fresh = false;
          Interruption.check();
        }
      }
    } while (run.advance());
    if (filled > 0) {
      loops.finish(chains, count, c, line.c(), fresh);
    }
  }

  private void byBlocks(double[] chains, long a, long b, long c) {
    Axis blocks = term.overBlocks(DEPTH);
    for (long k = 0; k < term.extent(); ) {
      int depth = (int) Math.min(DEPTH, term.extent() - k);
      // Only the first block may find the output unset, so it goes alone.
      int count = k == 0 ? 1 : Math.clamp((term.extent() - k) / DEPTH, 1, FEW);
      loops.extend(chains, count, a + k * term.a(), b + k * term.b(), blocks, term, depth);
      loops.finish(chains, count, c, 0, k == 0 && !outputs.add());
      k += (long) count * depth;
      Interruption.check();
    }
  }
}
