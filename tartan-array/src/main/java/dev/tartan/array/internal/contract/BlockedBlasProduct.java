package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Calls.PANEL_DEPTH;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.List;

/**
 * A job of any index order as large matrix products in OpenBLAS. Blocks that are not matrices as
 * they lie go through buffers of bounded size, and each block of the output is written once.
 */
final class BlockedBlasProduct implements Engine {
  /** A shallow product gains most from a block of the output that stays in cache. */
  private static final long LEAST_OUTPUT_BYTES = 512 << 10;

  /** A deep one gains most from a large block, for which the operands are packed less often. */
  private static final long MOST_OUTPUT_BYTES = 24 << 20;

  private static final long INPUT_BYTES = 2 << 20;
  private static final long MOST_INPUT_BYTES = 6 << 20;
  private static final long LEAST_DEPTH = 256;

  private final Job job;
  private final int elementBytes;
  private final List<Axis> batch;
  private final List<Axis> rowAxes;
  private final List<Axis> columnAxes;
  private final List<Axis> summedAxes;
  private final long height;
  private final long width;
  private final long depth;

  /** Whether the right factor is always packed in rows, for the sake of thin {@link Calls}. */
  private final boolean thin;

  private BlockedBlasProduct(Job job) {
    this.job = job;
    elementBytes = job.dtype().byteSize();
    Groups groups = Groups.of(job.axes());
    batch = Nests.sorted(groups.batch(), larger(Role.A, Role.B));
    rowAxes = Nests.sorted(groups.m(), larger(Role.A, Role.C));
    columnAxes = Nests.sorted(groups.n(), larger(Role.B, Role.C));
    summedAxes = Nests.sorted(groups.k(), larger(Role.A, Role.B));
    long m = Nests.count(rowAxes);
    long n = Nests.count(columnAxes);
    long k = Nests.count(summedAxes);
    // Buffers stay a small part of what the job's own arrays take.
    double affordable = Math.min(16.0 * (double) k * (double) k, job.traffic() / 16) * elementBytes;
    long area = Math.clamp((long) affordable, LEAST_OUTPUT_BYTES, MOST_OUTPUT_BYTES) / elementBytes;
    long side = (long) Math.sqrt((double) area);
    // Operands that lie along different summed axes need deep blocks for long stretches of both.
    boolean crossed =
        k > 1
            && !Nests.sorted(summedAxes, Role.A)
                .getFirst()
                .equals(Nests.sorted(summedAxes, Role.B).getFirst());
    long input =
        Math.clamp(
            crossed ? (long) (job.traffic() / 32) : 0,
            INPUT_BYTES / elementBytes,
            MOST_INPUT_BYTES / elementBytes);
    long longest =
        Math.max(side, Math.min(area / Math.min(m, n), input / Math.min(k, LEAST_DEPTH)));
    // A deep product into a plain matrix spends that room on whole panels, each packed only once.
    boolean whole = k >= 3 * PANEL_DEPTH && (m + n) * PANEL_DEPTH <= area && outputIsMatrix(m, n);
    // Thin calls clear no output, so no block of it need stay in cache; the right factor does.
    thin =
        m > Calls.THIN_SIDE && Calls.of(job.dtype(), m, n, k, true).thin() && outputIsMatrix(m, n);
    boolean shallow = thin && n > Calls.THIN_SIDE;
    height = whole ? m : Math.min(m, shallow ? input / k : longest);
    width = whole ? n : Math.min(n, shallow ? LEAST_OUTPUT_BYTES / elementBytes / k : longest);
    depth =
        Math.min(k, Math.max(whole ? PANEL_DEPTH : LEAST_DEPTH, input / Math.max(height, width)));
  }

  /** Plans with the output's shortest stride along the columns. */
  static BlockedBlasProduct of(Job job) {
    Groups groups = Groups.of(job.axes());
    boolean swap = shortestStride(groups.m(), Role.C) < shortestStride(groups.n(), Role.C);
    return new BlockedBlasProduct(swap ? job.swapped() : job);
  }

  private boolean outputIsMatrix(long m, long n) {
    long rowStride = BlasBlock.stride(rowAxes, Role.C, elementBytes);
    long columnStride = BlasBlock.stride(columnAxes, Role.C, elementBytes);
    return new Gemm.Matrix(m, n, rowStride, columnStride).fitsAsOutput();
  }

  private Role larger(Role first, Role second) {
    return job.elements(first) >= job.elements(second) ? first : second;
  }

  @Override
  public double cycles() {
    double calls = (double) job.work() / (double) (height * width * depth);
    double copies =
        copyCycles(Role.A, rowAxes, summedAxes) / (double) width
            + copyCycles(Role.B, columnAxes, summedAxes) / (double) height
            + copyCycles(Role.C, rowAxes, columnAxes) / (double) Nests.count(summedAxes);
    return 10_000
        + calls * (600 + Calls.cycles(job.dtype(), height, width, depth, thin))
        + copies * (double) job.work();
  }

  private double copyCycles(Role role, List<Axis> first, List<Axis> second) {
    long along = BlasBlock.stride(first, role, elementBytes);
    long across = BlasBlock.stride(second, role, elementBytes);
    if (Math.min(along, across) == 1) {
      return 0;
    }
    return Panel.packingCycles(batch, role, elementBytes);
  }

  @Override
  public void run() {
    double[] weights = job.weights();
    Blocks rows = new Blocks(rowAxes, height, weights);
    Blocks columns = new Blocks(columnAxes, width, weights);
    Blocks summed = new Blocks(summedAxes, depth, weights);
    Odometer at = new Odometer(batch, 0);
    try (BlasBlock a = input(Role.A, rows, summed);
        BlasBlock b = input(Role.B, summed, columns);
        BlasBlock c = new BlasBlock(Role.C, elementBytes, rows, columns, false, false);
        OpenBlas.Turn _ = OpenBlas.takeTurn()) {
      do {
        do {
          do {
            multiply(at, a, b, c, summed);
          } while (columns.advance());
        } while (rows.advance());
      } while (at.advance());
    }
  }

  /** OpenBLAS takes either transposition, so a block is packed in the one nearer to its own. */
  private BlasBlock input(Role role, Blocks rows, Blocks columns) {
    boolean inRows = thin && role == Role.B;
    boolean transposed =
        !inRows && shortestStride(rows.axes(), role) < shortestStride(columns.axes(), role);
    return new BlasBlock(role, elementBytes, rows, columns, transposed, inRows);
  }

  static long shortestStride(List<Axis> axes, Role role) {
    long shortest = Long.MAX_VALUE;
    for (Axis axis : axes) {
      shortest = Math.min(shortest, Axis.distance(axis.stride(role)));
    }
    return shortest;
  }

  private void multiply(Odometer at, BlasBlock a, BlasBlock b, BlasBlock c, Blocks summed) {
    long output = job.c().address() + at.c();
    long outputStride = c.locate(output, job.add()).rowStride();
    boolean add = job.add();
    do {
      Gemm.Matrix left = a.locate(job.a().address() + at.a(), true);
      Gemm.Matrix right = b.locate(job.b().address() + at.b(), true);
      Interruption.check();
      requireNonNull(Calls.product(job.dtype(), left, right, outputStride))
          .run(a.address(), b.address(), c.address(), add);
      add = true;
    } while (summed.advance());
    c.store(output);
  }
}
