package dev.tartan.internal.linalg;

import dev.tartan.Linalg.Qr;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.internal.DenseTensor;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.linalg.internal.LocalQr;
import dev.tartan.linalg.internal.Tsqr;

/** The QR decomposition. */
public final class Orthogonal {
  private Orthogonal() {}

  public static Qr qr(Tensor a) {
    Operands.requireMatrix(a, "qr");
    DType result = Operands.resultType(a);
    double unit = Operands.unit(a, "qr");
    Qr factors = inDoublePrecision(Operands.divided(a, unit).toDense());
    return new Qr(factors.q().astype(result), factors.r().mul(unit).astype(result));
  }

  static Qr inDoublePrecision(Tensor a) {
    DenseTensor dense = DenseTensor.require(a, "qr");
    long[] bounds = rowBounds(a);
    LocalQr factors =
        Tsqr.factor(
            a.world().comm(),
            dense.redistribute(rows(bounds, a.extent(1))).shard(),
            Operands.workingType(Operands.resultType(a)));
    Tensor q = new DenseTensor(dense.world(), rows(bounds, factors.q().extent(1)), factors.q());
    return new Qr(
        a.isReplicated() && a.world().size() > 1 ? q.replicate() : q,
        DenseTensor.replicated(dense.world(), factors.r()));
  }

  /** Keeps blocks of rows where they are, and evens out any other distribution. */
  private static long[] rowBounds(Tensor a) {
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

  private static Distribution rows(long[] bounds, long columns) {
    Mesh line = Mesh.line(bounds.length - 1);
    return Distribution.replicated(line, bounds[bounds.length - 1], columns)
        .withBlocks(0, bounds, line.names().getFirst());
  }
}
