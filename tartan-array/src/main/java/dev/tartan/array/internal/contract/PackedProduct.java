package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A contraction as a blocked matrix product, in the manner of BLIS: blocks of both operands are
 * packed into cache-sized panels straight from their own index order, and the product is scattered
 * straight into the output's. No array is ever transposed whole.
 */
final class PackedProduct implements Engine {
  /** The panel that stays in the second-level cache while the other streams past it. */
  private static final long NEAR_PANEL_BYTES = 192 << 10;

  /** The other panel, when it is used often enough to be worth keeping in the last-level cache. */
  private static final long FAR_PANEL_BYTES = 3072 << 10;

  private static final long DEPTH = 192;
  private static final long PORTABLE_DEPTH = 64;
  private static final long MOST_COLUMNS = 4096;

  /** For one vector of one row of a tile, and one summed index. */
  private static final double TILE_STEP_CYCLES = 0.72;

  /** For starting a new stretch of an output that is not in cache. */
  private static final double JUMP_CYCLES = 48;

  private final Job job;
  private final @Nullable GatedKernel simd;
  private final int elementBytes;
  private final Groups groups;

  private PackedProduct(Job job) {
    this.job = job;
    simd = Kernels.simd(job);
    elementBytes = job.dtype().byteSize();
    groups = Groups.of(job.axes());
  }

  /** Plans with vectors along the columns of whichever operand suits the output better. */
  static PackedProduct of(Job job) {
    PackedProduct straight = new PackedProduct(job);
    PackedProduct swapped = new PackedProduct(job.swapped());
    return straight.cycles() <= swapped.cycles() ? straight : swapped;
  }

  @Override
  public double cycles() {
    double m = (double) Nests.count(groups.m());
    double n = (double) Nests.count(groups.n());
    double k = (double) Nests.count(groups.k());
    double packing = 1.5 * k * (m * packingCycles(Role.A) + n * packingCycles(Role.B));
    double product;
    if (simd == null) {
      product = m * (k * (0.5 * n + 10) + 2 * n) + k * (n + 40);
    } else {
      int lanes = Simd.VECTOR_BYTES / elementBytes;
      double rows = Math.ceil(m / Registers.TILE_ROWS) * Registers.TILE_ROWS;
      long run = Destination.contiguous(Nests.sorted(groups.n(), Role.C), elementBytes);
      double stores =
          m * n * (run % lanes == 0 ? 1 : 5) / (double) Math.min(run, lanes) * Math.ceil(k / DEPTH);
      double jumps = m * n * elementBytes > Calls.CACHE_BYTES ? m * n / (double) run : 0;
      product =
          TILE_STEP_CYCLES * rows * Math.ceil(n / lanes) * (k + 4) + stores + JUMP_CYCLES * jumps;
    }
    return 30_000 + (double) Nests.count(groups.batch()) * (300 + packing + product);
  }

  private double packingCycles(Role role) {
    return Panel.packingCycles(groups.batch(), role, elementBytes);
  }

  @Override
  public void run() {
    double[] weights = job.weights();
    long n = Nests.count(groups.n());
    Role larger = weights[0] >= weights[1] ? Role.A : Role.B;
    Blocks summed =
        new Blocks(
            Nests.sorted(groups.k(), larger), simd == null ? PORTABLE_DEPTH : DEPTH, weights);
    long near = Math.min(MOST_COLUMNS, NEAR_PANEL_BYTES / elementBytes / summed.largest());
    long far = Math.min(MOST_COLUMNS, FAR_PANEL_BYTES / elementBytes / summed.largest());
    List<Axis> rowAxes = Nests.sorted(groups.m(), weights[2] > weights[0] ? Role.C : Role.A);
    Blocks rows = new Blocks(rowAxes, n > near ? far : near, weights);
    Blocks columns = new Blocks(Nests.sorted(groups.n(), Role.C), near, weights);
    Panel a = new Panel(Role.A, elementBytes, rows, summed);
    Panel b = new Panel(Role.B, elementBytes, columns, summed);
    long bytes = a.byteSize() + b.byteSize() + TiledProduct.SCRATCH_BYTES;
    Strided scratch = Strided.empty(DType.INT8, bytes);
    try {
      a.placeAt(scratch.address());
      b.placeAt(a.address() + a.byteSize());
      Sweep sweep = new Sweep(rows, columns, summed, a, b);
      Odometer batch = new Odometer(Nests.sorted(groups.batch(), larger), 0);
      do {
        sweep.multiply(batch);
      } while (batch.advance());
    } finally {
      scratch.release();
    }
  }

  /** The three loops over blocks. */
  private final class Sweep {
    private final Blocks rows;
    private final Blocks columns;
    private final Blocks summed;
    private final Panel a;
    private final Panel b;
    private final Destination c;
    private boolean aExact;
    private boolean bExact;

    Sweep(Blocks rows, Blocks columns, Blocks summed, Panel a, Panel b) {
      this.rows = rows;
      this.columns = columns;
      this.summed = summed;
      this.a = a;
      this.b = b;
      this.c = new Destination(elementBytes, rows, columns);
    }

    void multiply(Odometer batch) {
      do {
        boolean add = job.add();
        do {
          if (a.pack(job.a().address() + batch.a())) {
            aExact = suitsTiles(a);
          }
          multiplyByEveryColumnBlock(batch, add);
          add = true;
        } while (summed.advance());
      } while (rows.advance());
    }

    private boolean suitsTiles(Panel panel) {
      return simd != null
          && simd.tilesAreExact(panel.address(), panel.depth(), panel.rowBytes(), panel.width());
    }

    private void multiplyByEveryColumnBlock(Odometer batch, boolean add) {
      do {
        Interruption.check();
        if (b.pack(job.b().address() + batch.b())) {
          bExact = suitsTiles(b);
        }
        c.locate(job.c().address() + batch.c());
        if (simd != null && aExact && bExact) {
          new TiledProduct(simd, a, b, c, add, b.address() + b.byteSize()).run();
        } else {
          Kernels.portable(job).multiply(a, b, c, add);
        }
      } while (columns.advance());
    }
  }
}
