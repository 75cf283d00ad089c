package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Request;

/** Fills a matrix that is dealt out by columns from ranks that hold its rows. */
final class RowsToColumns {
  /** What a rank holds: its rows, dealt out in the target's blocks. */
  interface Rows {
    /** Writes this rank's rows of the columns from {@code first}. */
    void write(int first, Block out);
  }

  private RowsToColumns() {}

  /** Returns the adjoint of a's first {@code count} rows. Collective. */
  static Cyclic adjoint(Cyclic a, int count) {
    Cyclic adjoint = a.another(/* rows= */ a.columns(), count);
    fill(
        adjoint,
        a.columns(),
        a.complex(),
        (first, out) -> {
          out.array().copyFrom(a.local().rows(first, first + out.columns()).array().transpose());
          out.conjugate();
        });
    return adjoint;
  }

  /** Fills the first {@code height} rows, from one rank at a time. Collective. */
  static void fill(Cyclic target, int height, boolean complex, Rows source) {
    Team team = target.team();
    Cycle columns = target.cycle();
    Cycle rows = columns.withExtent(height);
    int me = team.rank();
    if (team.size() == 1 && complex == target.complex()) {
      pack(source, columns, me, target.local().rows(0, height));
      return;
    }
    Block outgoing = team.allocate(complex, rows.count(me), columns.count(0));
    Block incoming =
        team.allocate(complex, team.size() == 1 ? 0 : rows.count(0), columns.count(me));
    for (int shift = 0; shift < team.size(); shift++) {
      int to = (me + shift) % team.size();
      int from = Math.floorMod(me - shift, team.size());
      Block out = outgoing.reshaped(rows.count(me), columns.count(to));
      Block in = shift == 0 ? out : incoming.reshaped(rows.count(from), columns.count(me));
      pack(source, columns, to, out);
      if (shift > 0) {
        Request<Strided> send = team.comm().startSend(Team.flat(out), to);
        var _ = team.comm().receiveInto(Team.flat(in), from);
        Strided _ = send.await();
      }
      in.forColumnRanges(
          (left, right) -> {
            for (int i = 0, end; i < in.rows(); i = end) {
              end = rows.runEnd(i, in.rows());
              int first = rows.global(i, from);
              target
                  .local()
                  .columns((int) left, (int) right)
                  .rows(first, first + end - i)
                  .copyFrom(in.columns((int) left, (int) right).rows(i, end));
            }
          });
    }
    outgoing.release();
    incoming.release();
  }

  private static void pack(Rows source, Cycle columns, int rank, Block out) {
    Parallel.tasks(
        Math.ceilDiv(out.columns(), columns.block()),
        block -> {
          int first = block * columns.block();
          int end = Math.min(out.columns(), first + columns.block());
          source.write(columns.global(first, rank), out.columns(first, end));
        });
  }
}
