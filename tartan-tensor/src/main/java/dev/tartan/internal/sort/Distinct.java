package dev.tartan.internal.sort;

import dev.tartan.Elementwise;
import dev.tartan.Sorting.UniqueAll;
import dev.tartan.Sorting.UniqueCounts;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.index.Nonzero;
import dev.tartan.internal.index.Scattering;
import dev.tartan.internal.index.Taking;
import dev.tartan.internal.shape.Joining;
import dev.tartan.internal.shape.Repeating;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Temporaries;
import java.util.List;

/** Finds distinct values as the runs of equal ones in the sorted tensor. */
public final class Distinct {
  private Distinct() {}

  public static DenseTensor values(DenseTensor tensor, boolean nansAreEqual) {
    return Temporaries.freed(
        () -> {
          DenseTensor sorted = Sorter.values(false).along(Reshape.flat(tensor), 0);
          return Taking.along(sorted, runStarts(sorted, nansAreEqual), 0);
        });
  }

  public static UniqueCounts counts(DenseTensor tensor) {
    List<DenseTensor> parts = Temporaries.allFreedBut(() -> valuesAndCounts(tensor));
    return new UniqueCounts(parts.get(0), parts.get(1));
  }

  private static List<DenseTensor> valuesAndCounts(DenseTensor tensor) {
    DenseTensor sorted = Sorter.values(false).along(Reshape.flat(tensor), 0);
    DenseTensor starts = runStarts(sorted, false);
    return List.of(Taking.along(sorted, starts, 0), runLengths(starts, sorted.size()));
  }

  public static UniqueAll all(DenseTensor tensor) {
    List<DenseTensor> parts = Temporaries.allFreedBut(() -> allParts(tensor));
    return new UniqueAll(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  private static List<DenseTensor> allParts(DenseTensor tensor) {
    DenseTensor flat = Reshape.flat(tensor);
    DenseTensor order = Sorter.positions(false).along(flat, 0);
    DenseTensor sorted = Temporaries.freed(() -> Taking.along(flat, order, 0));
    DenseTensor starts = runStarts(sorted, false);
    DenseTensor counts = runLengths(starts, sorted.size());
    DenseTensor inverse =
        Temporaries.freed(
            () -> {
              // Every position is overwritten, so any INT64 vector of this length serves to start.
              DenseTensor runs = Scattering.rows(order, order, Repeating.indices(counts), null);
              return Reshape.dense(runs, tensor.shape()).redistribute(tensor.distribution());
            });
    return List.of(
        Taking.along(sorted, starts, 0), Taking.along(order, starts, 0), inverse, counts);
  }

  private static DenseTensor runStarts(DenseTensor sorted, boolean nansAreEqual) {
    return Temporaries.freed(
        () -> {
          Tensor previous = Joining.roll(sorted, 1, 0);
          Tensor differs = Elementwise.notEqual(sorted, previous);
          if (nansAreEqual && sorted.dtype().realType().isFloating()) {
            Tensor twoNans =
                Elementwise.logicalAnd(Elementwise.isnan(sorted), Elementwise.isnan(previous));
            differs = Elementwise.logicalAnd(differs, Elementwise.logicalNot(twoNans));
          }
          DenseTensor starts = (DenseTensor) differs;
          if (starts.shard().size() > 0
              && starts.distribution().indices(sorted.world().rank(), 0).first() == 0) {
            starts.shard().setLong(1, 0);
          }
          return Nonzero.flat(starts);
        });
  }

  private static DenseTensor runLengths(DenseTensor starts, long total) {
    if (starts.size() == 0) {
      return starts;
    }
    return Temporaries.freed(
        () -> {
          DenseTensor end =
              DenseTensor.replicated(starts.world(), Strided.scalar(DType.INT64, total).reshape(1));
          Tensor ends =
              Joining.concat(List.of(Slicing.along(starts, 0, 1, starts.size() - 1), end), 0);
          return (DenseTensor) ends.redistribute(starts.distribution()).sub(starts);
        });
  }
}
