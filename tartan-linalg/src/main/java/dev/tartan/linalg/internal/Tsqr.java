package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Received;

/**
 * QR of a tall matrix split into blocks of rows. Each rank factors its own; the triangles, stacked,
 * are again a matrix split by rows, which moves to fewer ranks and is factored in the same way.
 */
public final class Tsqr {
  static final int FAN_IN = 4;

  private Tsqr() {}

  /** Returns this rank's rows of q, and all of r. Collective. */
  public static LocalQr factor(Routine.Qr routine, Team team, Strided rows, boolean complex) {
    LocalQr factors = factor(routine, team, rows, complex, 1);
    return new LocalQr(factors.q(), Strided.of(team.comm().broadcast(factors.r(), 0)));
  }

  /** Only ranks that are multiples of {@code spacing} hold rows, and only rank 0 gets r. */
  private static LocalQr factor(
      Routine.Qr routine, Team team, Strided rows, boolean complex, long spacing) {
    LocalQr local = team.agree(() -> LocalQr.of(routine, rows, complex));
    if (spacing >= team.size()) {
      Strided none = Strided.empty(local.q().dtype(), 0, rows.extent(1));
      return team.rank() == 0 ? local : new LocalQr(none, local.r());
    }
    long wider = spacing * FAN_IN;
    long[] counts = new long[team.size()];
    counts[(int) (team.rank() / wider * wider)] = local.r().extent(0);
    Received<Strided> triangles = team.comm().allToAllV(local.r(), counts);
    LocalQr top = factor(routine, team, triangles.data(), complex, wider);
    if (!routine.withQ()) {
      return new LocalQr(local.q(), top.r());
    }
    Strided rotation = team.comm().allToAllV(top.q(), triangles.counts()).data();
    return new LocalQr(team.agree(() -> LocalQr.multiply(local.q(), rotation)), top.r());
  }
}
