package dev.tartan.io.internal.text;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Shards;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.io.internal.text.MatrixMarketHeader.Field;
import dev.tartan.io.internal.text.MatrixMarketHeader.Symmetry;
import dev.tartan.layout.Distribution;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** NIST's format for sparse and dense matrices. Both methods are collective. */
public final class MatrixMarket {
  private MatrixMarket() {}

  public static Tensor read(FileJob job) {
    TextFile file = TextFile.of(job);
    MatrixMarketHeader header = job.agree(() -> MatrixMarketHeader.read(file));
    MatrixMarketParser parser = new MatrixMarketParser(job, header);
    long[] shape = header.shape();
    Scalar fill = header.stamp().fill(parser.type());
    Body.Parsed body =
        new Body(file, header.sizeLine().end()).parse(job, parser.columnTypes(), parser);
    header.sizeLine().requireEntries(header.records(), body.total());
    List<Strided> columns = body.columns();
    if (!header.isArray()) {
      Entries entries = new Entries(columns.subList(0, shape.length), columns.getLast());
      return SparseTensors.build(job, shape, entries, fill);
    }
    Tensor matrix =
        header.symmetry() == Symmetry.GENERAL
            ? Shards.joined(job, columns.getFirst())
                .reshape(header.columns(), header.rows())
                .transpose()
            : unpack(job, header, body);
    return Shards.placed(job, matrix.reshape(shape));
  }

  /** Spreads a lower triangle, which is stored column by column, over the whole matrix. */
  private static Tensor unpack(FileJob job, MatrixMarketHeader header, Body.Parsed body) {
    long order = header.rows();
    long belowDiagonal = header.symmetry() == Symmetry.SKEW_SYMMETRIC ? 1 : 0;
    long column = 0;
    long row = belowDiagonal + Arrays.stream(body.records(), 0, job.rank()).sum();
    long count = body.records()[job.rank()];
    Strided values =
        job.agree(() -> Values.join(body.columns(), body.columns().getFirst().dtype()));
    Indices rows = job.agree(() -> Indices.empty(2 * count, order));
    Indices columns = job.agree(() -> Indices.empty(2 * count, order));
    for (long i = 0; i < count; i++, row++) {
      while (row >= order) {
        column++;
        row += column + belowDiagonal - order;
      }
      rows.set(i, row);
      columns.set(i, column);
      rows.set(count + i, column);
      columns.set(count + i, row);
    }
    // The diagonal's mirror images come second, and so are dropped.
    Tuples positions = new Tuples(new long[] {order, order}, List.of(rows, columns), 2 * count);
    Distribution byRows = Distribution.split(job.ranks(), 0, order, order);
    return SparseTensors.assemble(job, positions, values, Duplicates.FIRST, byRows).toDense();
  }

  public static void write(FileJob job, Tensor tensor, Path path) {
    if (tensor.ndim() > 2) {
      throw new BadFile(
          "Matrix Market holds matrices, and this tensor has the shape %s; use .tns, .npy or .npz"
              .formatted(Axes.format(tensor.shape())));
    }
    DType dtype = tensor.dtype();
    Field field =
        dtype.isComplex() ? Field.COMPLEX : dtype.isFloating() ? Field.REAL : Field.INTEGER;
    boolean hasFill = SparseTensors.hasFill(tensor);
    String header =
        "%%MatrixMarket matrix "
            + (tensor.isSparse() ? "coordinate " : "array ")
            + field.name().toLowerCase(Locale.ROOT)
            + " general\n"
            + (dtype != field.dtype || tensor.ndim() < 2 || hasFill
                ? "%" + Stamp.of(tensor, tensor.ndim() < 2, hasFill)
                : "")
            + (tensor.ndim() > 0 ? tensor.extent(0) : 1)
            + " "
            + (tensor.ndim() > 1 ? tensor.extent(1) : 1);
    if (tensor.isSparse()) {
      Entries entries = SparseTensors.entriesToWrite(tensor);
      long total = Arrays.stream(job.allGather(entries.count())).sum();
      TextWriter.sparse(
          job, path, header + " " + total + "\n", entries, "1 ".repeat(2 - tensor.ndim()));
    } else {
      TextWriter.Cells lines =
          (out, _, values, index) -> {
            values.appendParts(out, index);
            out.append('\n');
          };
      TextWriter.dense(job, path, header + "\n", tensor.transpose(), lines);
    }
  }
}
