package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.linalg.internal.LocalQr;
import dev.tartan.linalg.internal.Tsqr;

/** The QR decomposition. */
public final class Orthogonal {
  /** The factors. */
  public record Qr(Value q, Value r) {}

  private Orthogonal() {}

  public static Qr qr(Value a) {
    Operands.requireMatrix(a, "qr");
    DType result = Operands.resultType(a);
    double unit = Operands.unit(a, "qr");
    Qr factors = inDoublePrecision(Operands.divided(a, unit).toDense());
    return new Qr(factors.q().astype(result), factors.r().mul(unit).astype(result));
  }

  static Qr inDoublePrecision(Value a) {
    Shard dense = Shard.of(Require.dense(a, "qr"), "qr");
    long[] bounds = rowBounds(a);
    LocalQr factors =
        Tsqr.factor(
            dense.world().comm(),
            DenseShard.of(dense.redistribute(rows(bounds, a.extent(1)))).array(),
            Operands.workingType(Operands.resultType(a)));
    Value q = new DenseShard(dense.world(), rows(bounds, factors.q().extent(1)), factors.q());
    return new Qr(
        a.isReplicated() && a.world().size() > 1 ? q.replicate() : q,
        DenseShard.replicated(dense.world(), factors.r()));
  }

  /** Keeps blocks of rows where they are, and evens out any other distribution. */
  private static long[] rowBounds(Value a) {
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
