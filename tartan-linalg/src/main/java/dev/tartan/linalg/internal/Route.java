package dev.tartan.linalg.internal;

import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Machine;
import java.util.Comparator;
import java.util.stream.Stream;

/** The ways to run a routine on the ranks of a world. */
public enum Route {
  /** Each matrix of the stack goes whole to one rank. */
  ONE_RANK_EACH,
  /** All ranks work on each matrix, with its columns dealt out in blocks. */
  BLOCK_CYCLIC,
  /** Each rank factors its rows of a tall matrix; see {@link Tsqr}. */
  TALL_QR;

  /** A rank's budget must also hold whatever else the program keeps. */
  private static final double USABLE_MEMORY = 0.5;

  /** How much slower than a product the operations of a panel, or of a small matrix, run. */
  private static final double PANEL_SLOWDOWN = 3;

  /**
   * What one matrix costs, in real operations and elements.
   *
   * @param streamed elements that products with vectors read
   * @param sweeps how often the matrix's panels go round the ranks
   * @param exchanges collectives for each column
   * @param held elements in memory at once
   */
  private record Work(
      double flops, double streamed, double sweeps, double exchanges, double held) {}

  /**
   * The facts that decide a route. All ranks agree on them.
   *
   * @param sides the columns of the last operand
   * @param count the matrices in the stack
   */
  public record Problem(Routine routine, long m, long n, long sides, long count, boolean complex) {}

  /** Returns the fastest route that fits in memory, or else the one that needs least. */
  public static Route choose(Problem problem, Machine machine) {
    boolean single = problem.count == 1;
    boolean tall = problem.routine instanceof Routine.Qr && problem.m >= 2 * problem.n;
    if (tall
        && single
        && (problem.m > Integer.MAX_VALUE
            || LocalQr.blocks(problem.m / machine.ranks(), problem.n) > 1)) {
      return TALL_QR;
    }
    if (machine.ranks() == 1 || problem.routine instanceof Routine.Eig) {
      return ONE_RANK_EACH;
    }
    Work work = work(problem);
    Comparator<Route> fitting =
        Comparator.comparingDouble(
            route ->
                Math.max(
                    USABLE_MEMORY * (double) machine.memoryBytes(),
                    route.bytes(problem, work, machine.ranks())));
    return Stream.of(values())
        .filter(route -> route != TALL_QR || (tall && single))
        .min(fitting.thenComparingDouble(route -> route.seconds(problem, work, machine)))
        .orElseThrow();
  }

  private double bytes(Problem problem, Work work, int ranks) {
    double n = (double) problem.n;
    double elements =
        switch (this) {
          case ONE_RANK_EACH -> work.held + (double) problem.m * n;
          case BLOCK_CYCLIC -> work.held / ranks + 4.0 * (double) problem.m * block(problem, ranks);
          case TALL_QR -> work.held / ranks + 4 * Math.min(ranks, Tsqr.FAN_IN) * n * n;
        };
    return elements * Block.dtype(problem.complex).byteSize();
  }

  private double seconds(Problem problem, Work work, Machine machine) {
    double m = (double) problem.m;
    double n = (double) problem.n;
    int ranks = machine.ranks();
    int width = Block.dtype(problem.complex).byteSize();
    double flop = machine.seconds(Cost.FLOP, problem.complex ? 4 : 1);
    double move = machine.seconds(Cost.MOVED_BYTE, width);
    double alone = flop * work.flops + machine.seconds(Cost.MEMORY_BYTE, work.streamed * width);
    double latency = machine.latency(ranks - 1);
    return switch (this) {
      case ONE_RANK_EACH ->
          (double) Math.ceilDiv(problem.count, ranks) * (alone + 2 * move * m * n) + 4 * latency;
      case BLOCK_CYCLIC -> {
        int block = block(problem, ranks);
        double blocks = Math.ceil(n / block);
        double panels = PANEL_SLOWDOWN * flop * machine.threads() * m * n * block / 2;
        double exchanges = 20 + work.sweeps * blocks + work.exchanges * n;
        yield (double) problem.count
            * (Math.max(alone / Math.min(ranks, blocks), panels)
                + move * m * n * (work.sweeps / 2 + 2.0 / ranks)
                + latency * exchanges);
      }
      case TALL_QR -> {
        double levels = Math.ceil(Math.log(ranks) / Math.log(Tsqr.FAN_IN));
        double stacked = Math.min(ranks, Tsqr.FAN_IN) * n * n;
        yield 1.5 * alone / ranks + levels * (stacked * (4 * n * flop + 2 * move) + 4 * latency);
      }
    };
  }

  private static int block(Problem problem, int ranks) {
    return Engines.blockSize(problem.routine, Math.clamp(problem.n, 0, Integer.MAX_VALUE), ranks);
  }

  private static Work work(Problem problem) {
    double m = (double) problem.m;
    double n = (double) problem.n;
    double sides = (double) problem.sides;
    double size = m * n;
    double cube = size * Math.min(m, n);
    return switch (problem.routine) {
      case Routine.Cholesky _ -> new Work(cube / 3, 0, 1, 0, size);
      case Routine.LuFactor _, Routine.Det _ -> new Work(2 * cube / 3, 0, 1, 0, size);
      case Routine.Solve _ ->
          new Work(2 * cube / 3 + 2 * size * sides, size, 1, 0, size + n * sides);
      case Routine.Solver _ ->
          new Work(2 * size * sides, 2 * size, Math.min(2, sides / n), 0, size + n * sides);
      case Routine.Inverse _ -> new Work(8 * cube / 3, 0, 3, 0, 2 * size);
      case Routine.Qr qr -> new Work((qr.withQ() ? 4 : 2) * cube, 0, 2, 0, 3 * size);
      case Routine.Eigh eigh ->
          new Work(
              (eigh.vectors() ? 4 : 1) * cube, cube / 6, 4, 1, (eigh.generalized() ? 4 : 3) * size);
      case Routine.Svd svd -> new Work((svd.vectors() ? 8 : 2) * cube, cube / 3, 8, 2, 4 * size);
      case Routine.Eig _ -> new Work(25 * cube, 0, 0, 0, 4 * size);
    };
  }
}
