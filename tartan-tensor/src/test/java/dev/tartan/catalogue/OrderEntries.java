package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.ASCENDING;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.POSITIONS;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Sorting;
import dev.tartan.Sorting.Side;
import dev.tartan.Statistics;
import java.util.List;

/** Sorting, searching, quantiles and counts. */
final class OrderEntries {
  private static final double[] QUARTILES = {0, 0.25, 0.5, 0.75, 1};

  static final List<Operation> ALL =
      List.of(
          op("Sorting.sort", Sorting::sort),
          op("Sorting.sort axis 0", x -> Sorting.sort(x, 0)),
          op("Sorting.sort descending", VECTOR, x -> Sorting.sort(x, 0, true)),
          op("Sorting.argsort", Sorting::argsort),
          op("Sorting.argsort axis 0", x -> Sorting.argsort(x, 0)),
          op("Sorting.argsort descending", VECTOR, x -> Sorting.argsort(x, 0, true)),
          op("Sorting.topK", x -> Sorting.topK(x, 2)),
          op("Sorting.topK least", x -> Sorting.topK(x, 3, 0, false)),
          op("Sorting.unique", Sorting::unique),
          op("Sorting.uniqueValues", Sorting::uniqueValues),
          op("Sorting.uniqueCounts", Sorting::uniqueCounts),
          op("Sorting.uniqueInverse", Sorting::uniqueInverse),
          op("Sorting.uniqueAll", Sorting::uniqueAll),
          op("Sorting.nonzero", Sorting::nonzero),
          op("Sorting.flatNonzero", Sorting::flatNonzero),
          op("Sorting.searchsorted", ASCENDING, MATRIX, Sorting::searchsorted),
          op(
              "Sorting.searchsorted right",
              ASCENDING,
              VECTOR,
              (x, v) -> Sorting.searchsorted(x, v, Side.RIGHT)),
          op("Statistics.median", x -> Statistics.median(x)),
          op("Statistics.median axis 0", x -> Statistics.median(x, true, 0)),
          op("Statistics.nanmedian", x -> Statistics.nanmedian(x)),
          op("Statistics.nanmedian axis 0", x -> Statistics.nanmedian(x, true, 0)),
          op("Statistics.quantile", x -> Statistics.quantile(x, 0.3)),
          op("Statistics.quantile axis 1", x -> Statistics.quantile(x, 0.3, true, 1)),
          op("Statistics.quantile several", x -> Statistics.quantile(x, QUARTILES, 0)),
          op("Statistics.nanquantile", x -> Statistics.nanquantile(x, 0.3)),
          op("Statistics.nanquantile axis 1", x -> Statistics.nanquantile(x, 0.3, true, 1)),
          op("Statistics.nanquantile several", x -> Statistics.nanquantile(x, QUARTILES, 0)),
          op("Statistics.histogram", x -> Statistics.histogram(x, 3)),
          op("Statistics.histogram range", x -> Statistics.histogram(x, 3, -1, 2)),
          op("Statistics.histogram edges", x -> Statistics.histogram(x, QUARTILES)),
          op(
              "Statistics.histogram weights",
              MATRIX,
              MATRIX,
              (x, w) -> Statistics.histogram(x, QUARTILES, w)),
          op("Statistics.bincount", POSITIONS, Statistics::bincount),
          op("Statistics.bincount longer", POSITIONS, x -> Statistics.bincount(x, 9)),
          op(
              "Statistics.bincount weights",
              POSITIONS,
              VECTOR,
              (x, w) -> Statistics.bincount(x, w, 0)));

  private OrderEntries() {}
}
