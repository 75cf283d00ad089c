package dev.tartan.io.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.io.internal.text.Batch;
import dev.tartan.io.internal.text.IndexAxis;
import dev.tartan.io.internal.text.Numbers;
import dev.tartan.io.internal.text.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reads a table of sources, targets and perhaps weights as a sparse matrix. */
final class EdgeList {
  private EdgeList() {}

  /** Collective. */
  static Tensor read(FileJob job, Table table, ValueType type) {
    boolean weighted = job.settings().get(Option.VALUES).orElse(table.columnCount() == 3);
    int needed = weighted ? 3 : 2;
    if (table.columnCount() < needed
        || (table.columnCount() > 3 && !job.settings().has(Option.VALUES))) {
      throw new BadFile(
          "an edge list has a source, a target and perhaps a weight, not %d columns; see %s"
              .formatted(table.columnCount(), Option.COLUMNS));
    }
    long[] extents = job.settings().shape().orElse(new long[] {IndexAxis.OPEN, IndexAxis.OPEN});
    if (extents.length != 2) {
      throw new BadFile(
          "an edge list is a matrix, so it cannot have the shape " + Axes.format(extents));
    }
    List<IndexAxis> ends =
        List.of(
            new IndexAxis("source", IndexAxis.base(job, 0, 2, 0), extents[0]),
            new IndexAxis("target", IndexAxis.base(job, 1, 2, 0), extents[1]));
    AtomicBoolean sawZero = new AtomicBoolean();
    Table.CellParser cells =
        (place, cell, into) -> {
          if (place == 2) {
            Tables.addValue(type, into, place, cell);
            return;
          }
          long node = ends.get(place).fromZero(Numbers.integer(cell.getBytes(UTF_8)));
          if (node == 0) {
            sawZero.set(true);
          }
          into.add(place, node);
        };
    long one = type.one();
    Consumer<Batch> unitWeight = weighted ? _ -> {} : into -> type.add(into, 2, one, 0);
    List<DType> types = List.of(ends.get(0).dtype(), ends.get(1).dtype(), type.dtype());
    Entries edges = Entries.of(table.parse(job, types, needed, cells, unitWeight).columns());
    if (!job.settings().has(Option.INDEX_BASE) && !job.anywhere(sawZero.get())) {
      throw new BadFile(
          "no edge has the node 0, so nodes may count from 0 or 1; say which with "
              + Option.INDEX_BASE);
    }
    if (!job.settings().has(Option.SHAPE)) {
      Arrays.fill(extents, Arrays.stream(SparseTensors.bounds(job, edges)).max().orElse(0));
    }
    return SparseTensors.build(job, extents, edges, Scalar.zero(type.dtype()));
  }
}
