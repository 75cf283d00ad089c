package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.Positions;
import dev.tartan.internal.exec.dense.index.Scattering;
import dev.tartan.internal.exec.dense.index.Taking;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Value;
import java.util.List;

/** Finds distinct values as the runs of equal ones in the sorted tensor. */
public final class Distinct {
  private Distinct() {}

  public static DenseShard values(DenseShard tensor, boolean nansAreEqual) {
    return Temporaries.freed(
        () -> {
          DenseShard sorted = Sorter.values(false).along(Reshape.flat(tensor), 0);
          return Taking.along(sorted, runStarts(sorted, nansAreEqual), 0);
        });
  }

  /** Returns the values and their counts. */
  public static List<DenseShard> counts(DenseShard tensor) {
    DenseShard sorted = Sorter.values(false).along(Reshape.flat(tensor), 0);
    DenseShard starts = runStarts(sorted, false);
    return List.of(Taking.along(sorted, starts, 0), runLengths(starts, sorted.size()));
  }

  /** Returns the values, their first positions, the inverse indices and the counts. */
  public static List<DenseShard> all(DenseShard tensor) {
    DenseShard flat = Reshape.flat(tensor);
    DenseShard order = Sorter.positions(false).along(flat, 0);
    DenseShard sorted = Temporaries.freed(() -> Taking.along(flat, order, 0));
    DenseShard starts = runStarts(sorted, false);
    DenseShard counts = runLengths(starts, sorted.size());
    DenseShard inverse =
        Temporaries.freed(
            () -> {
              // Every position is overwritten, so any INT64 vector of this length serves to start.
              DenseShard runs = Scattering.rows(order, order, Positions.repeated(counts), null);
              return Reshape.of(runs, tensor.shape()).movedTo(tensor.distribution());
            });
    return List.of(
        Taking.along(sorted, starts, 0), Taking.along(order, starts, 0), inverse, counts);
  }

  private static DenseShard runStarts(DenseShard sorted, boolean nansAreEqual) {
    return Temporaries.freed(
        () -> {
          Value previous = sorted.size() < 2 ? sorted : Joining.roll(sorted, 1, 0);
          Value differs = sorted.map(Op.NOT_EQUAL, previous);
          if (nansAreEqual && sorted.dtype().realType().isFloating()) {
            Value twoNans = sorted.map(Op.ISNAN).map(Op.LOGICAL_AND, previous.map(Op.ISNAN));
            differs = differs.map(Op.LOGICAL_AND, twoNans.map(Op.LOGICAL_NOT));
          }
          DenseShard starts = (DenseShard) differs;
          if (starts.array().size() > 0
              && starts.distribution().indices(sorted.world().rank(), 0).first() == 0) {
            starts.array().setLong(1, 0);
          }
          return Positions.ofNonzeros(starts);
        });
  }

  private static DenseShard runLengths(DenseShard starts, long total) {
    if (starts.size() == 0) {
      return starts;
    }
    return Temporaries.freed(
        () -> {
          DenseShard end =
              DenseShard.replicated(starts.world(), Strided.scalar(DType.INT64, total).reshape(1));
          DenseShard ends =
              Joining.concat(List.of(Slicing.along(starts, 0, 1, starts.size() - 1), end), 0);
          return (DenseShard) ends.movedTo(starts.distribution()).sub(starts);
        });
  }
}
