package dev.tartan.io.internal.matlab;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.io.internal.binary.Pointers;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sparse matrix as MATLAB keeps it, column after column. Each rank takes an even share of the
 * entries.
 *
 * @param starts where each column's entries start, and the last ends
 */
record SparseColumns(long height, DenseMember starts, DenseMember rows, DenseMember values)
    implements Member {
  SparseColumns {
    if (height < 0
        || Stream.of(starts, rows, values).anyMatch(list -> list.shape().length != 1)
        || starts.shape()[0] == 0) {
      throw new BadFile("it is damaged: its parts make no sparse matrix");
    }
  }

  @Override
  public Tensor read(FileJob job) {
    DType dtype = job.dtypeOr(values.type().dtype());
    Entries entries = job.agree(() -> share(job, dtype));
    return SparseTensors.build(job, shape(), entries, Scalar.zero(dtype));
  }

  private Entries share(FileJob job, DType dtype) throws IOException {
    long width = shape()[1];
    Strided pointers = starts.range(0, width + 1, DType.INT64);
    long total = pointers.getLong(width);
    if (total < 0 || total > Math.min(rows.shape()[0], values.shape()[0])) {
      throw new BadFile("it is damaged: its columns claim " + total + " entries");
    }
    long from = Parallel.boundary(total, job.ranks(), job.rank());
    long to = Parallel.boundary(total, job.ranks(), job.rank() + 1);
    Strided columns =
        Pointers.expand(width, from, to, (first, end) -> pointers.slice(0, first, end).copy());
    Strided ownRows = rows.range(from, to, DType.INT64);
    SparseTensors.requireBelow(ownRows, height);
    return new Entries(List.of(ownRows, columns), values.range(from, to, dtype));
  }

  private long[] shape() {
    return new long[] {height, starts.shape()[0] - 1};
  }

  @Override
  public String toString() {
    return Axes.format(shape()) + " " + values.type().name() + " sparse";
  }
}
