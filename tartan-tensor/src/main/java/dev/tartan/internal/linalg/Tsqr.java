package dev.tartan.internal.linalg;

import dev.tartan.Linalg.Qr;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.Arrays;

/**
 * QR of a matrix split by rows. Each rank factors its own; the triangles, stacked, are again a
 * matrix split by rows, which moves to fewer ranks and is factored in the same way.
 */
public final class Tsqr {
  private static final int FAN_IN = 4;

  private record Factors(DenseTensor q, DenseTensor r) {}

  private final RankWorld world;
  private final DType dtype;

  private Tsqr(RankWorld world, DType dtype) {
    this.world = world;
    this.dtype = dtype;
  }

  public static Qr of(Tensor a) {
    Operands.requireMatrix(a, "qr");
    DType result = Operands.resultType(a);
    Qr factors = inDoublePrecision(Operands.denseAndFinite(a, "qr"));
    return new Qr(factors.q().astype(result), factors.r().astype(result));
  }

  static Qr inDoublePrecision(DenseTensor a) {
    Tsqr tsqr = new Tsqr(a.world(), Operands.workingType(Operands.resultType(a)));
    int ranks = a.world().size();
    long[] bounds = rowBounds(a);
    Factors factors = tsqr.factor(a, bounds, 1);
    Tensor q = a.isReplicated() && ranks > 1 ? factors.q.replicate() : factors.q;
    return new Qr(q, factors.r.replicate());
  }

  /** Keeps blocks of rows where they are, and evens out any other distribution. */
  private static long[] rowBounds(DenseTensor a) {
    int ranks = a.world().size();
    long[] bounds = new long[ranks + 1];
    Distribution present = a.distribution();
    Distribution rows =
        present.splitAxis().orElse(1) == 0 && present.mesh().ndim() == 1
            ? present
            : Distribution.split(ranks, 0, a.shape());
    for (int rank = 0; rank < ranks; rank++) {
      bounds[rank + 1] = bounds[rank] + rows.localShape(rank)[0];
    }
    return bounds;
  }

  /** Only ranks that are multiples of {@code spacing} hold rows within {@code bounds}. */
  private Factors factor(DenseTensor a, long[] bounds, long spacing) {
    int ranks = world.size();
    long columns = a.extent(1);
    long k = Math.min(a.extent(0), columns);
    Strided mine = a.redistribute(rows(bounds, columns)).shard();
    LocalQr local = world.comm().agree(() -> LocalQr.of(mine, dtype));
    long[] stacked = new long[ranks + 1];
    for (int rank = 0; rank < ranks; rank++) {
      stacked[rank + 1] = stacked[rank] + Math.min(bounds[rank + 1] - bounds[rank], columns);
    }
    DenseTensor triangles = new DenseTensor(world, rows(stacked, columns), local.r());
    if (spacing >= ranks) {
      Strided q = world.rank() == 0 ? local.q() : Strided.empty(dtype, 0, k);
      return new Factors(new DenseTensor(world, rows(bounds, k), q), triangles);
    }
    long wider = spacing * FAN_IN;
    long[] merged = new long[ranks + 1];
    Arrays.setAll(
        merged, rank -> stacked[(int) Math.min(ranks, Math.ceilDiv(rank, wider) * wider)]);
    Factors top = factor(triangles, merged, wider);
    Strided rotation = top.q.redistribute(rows(stacked, k)).shard();
    Strided q = world.comm().agree(() -> LocalQr.multiply(local.q(), rotation));
    return new Factors(new DenseTensor(world, rows(bounds, k), q), top.r);
  }

  private Distribution rows(long[] bounds, long columns) {
    Mesh line = Mesh.line(world.size());
    return Distribution.replicated(line, bounds[world.size()], columns)
        .withBlocks(0, bounds, line.names().getFirst());
  }
}
