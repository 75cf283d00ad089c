package dev.tartan.linalg.internal;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.Received;

/**
 * QR of a matrix split into blocks of rows. Each rank factors its own; the triangles, stacked, are
 * again a matrix split by rows, which moves to fewer ranks and is factored in the same way.
 */
public final class Tsqr {
  private static final int FAN_IN = 4;

  private Tsqr() {}

  /** Returns this rank's rows of q, and all of r. Collective. */
  public static LocalQr factor(Communicator comm, Strided rows, DType dtype) {
    long k = Math.min(comm.allReduce(rows.extent(0), Monoid.SUM), rows.extent(1));
    LocalQr factors = factor(comm, rows, dtype, k, 1);
    return new LocalQr(factors.q(), Strided.of(comm.broadcast(factors.r(), 0)));
  }

  /** Only ranks that are multiples of {@code spacing} hold rows, and only rank 0 gets r. */
  private static LocalQr factor(
      Communicator comm, Strided rows, DType dtype, long k, long spacing) {
    LocalQr local = comm.agree(() -> LocalQr.of(rows, dtype));
    if (spacing >= comm.size()) {
      return comm.rank() == 0 ? local : new LocalQr(Strided.empty(dtype, 0, k), local.r());
    }
    long wider = spacing * FAN_IN;
    long[] counts = new long[comm.size()];
    counts[(int) (comm.rank() / wider * wider)] = local.r().extent(0);
    Received<Strided> triangles = comm.allToAllV(local.r(), counts);
    LocalQr top = factor(comm, triangles.data(), dtype, k, wider);
    Strided rotation = comm.allToAllV(top.q(), triangles.counts()).data();
    return new LocalQr(comm.agree(() -> LocalQr.multiply(local.q(), rotation)), top.r());
  }
}
