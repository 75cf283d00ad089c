package dev.tartan.io.internal.table;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Shards;
import dev.tartan.io.internal.text.Batch;
import dev.tartan.io.internal.text.Body;
import dev.tartan.io.internal.text.Stamp;
import dev.tartan.io.internal.text.TextFile;
import dev.tartan.io.internal.text.TextWriter;
import dev.tartan.io.internal.text.ValueType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** CSV, TSV and columns apart by spaces. All methods are collective. */
public final class Tables {
  private Tables() {}

  public static Tensor read(FileJob job) {
    TextFile file = TextFile.of(job);
    Sample sample = job.agree(() -> new Sample(file, job.settings()));
    ValueType type = sample.stamp().type(job, DType.FLOAT64);
    Optional<long[]> shape =
        job.settings()
            .shape()
            .or(
                () ->
                    job.settings().has(Option.COLUMNS) ? Optional.empty() : sample.stamp().shape());
    if (sample.rows().isEmpty()) {
      if (shape.isEmpty()) {
        throw new BadFile("it has no rows");
      }
      return arranged(job, Shards.joined(job, Strided.empty(type.dtype(), 0)), shape.get());
    }
    Table table = new Table(job, file, sample);
    if (job.settings().has(Option.EDGE_LIST)) {
      return EdgeList.read(job, table, type);
    }
    int width = table.columnCount();
    Body.Parsed body =
        table.parse(
            job,
            List.of(type.dtype()),
            width,
            (_, cell, into) -> addValue(type, into, 0, cell),
            _ -> {});
    Tensor rows =
        Shards.joined(job, body.columns().getFirst().reshape(body.records()[job.rank()], width));
    return arranged(job, rows, shape.orElse(rows.shape()));
  }

  static void addValue(ValueType type, Batch into, int column, String cell) {
    if (cell.isEmpty() && !type.dtype().realType().isFloating()) {
      throw new BadFile(
          "the cell is empty, and "
              + type.dtype().numpyName()
              + " has no NaN; see "
              + Option.DTYPE);
    }
    type.add(into, column, cell.isEmpty() ? "nan" : cell);
  }

  private static Tensor arranged(FileJob job, Tensor cells, long[] shape) {
    double size = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (size != (double) cells.size()) {
      throw new BadFile(
          "its %d cells do not make the shape %s, which its comment or %s gives"
              .formatted(cells.size(), Axes.format(shape), Option.SHAPE));
    }
    return Shards.placed(job, cells.reshape(shape));
  }

  /** Writes the last axis across and all others down; a vector goes down. */
  public static void write(FileJob job, Tensor tensor, Path path, char delimiter) {
    long width = tensor.ndim() < 2 ? 1 : tensor.extent(-1);
    boolean needsShape = tensor.ndim() != 2 || tensor.extent(0) == 0 || width == 0;
    boolean needsStamp = needsShape || tensor.dtype() != DType.FLOAT64;
    TextWriter.dense(
        job,
        path,
        needsStamp ? "#" + Stamp.of(tensor, needsShape, false) : "",
        tensor,
        (out, position, values, index) -> {
          values.appendWord(out, index);
          out.append((position + 1) % width == 0 ? '\n' : delimiter);
        });
  }
}
