package dev.tartan.io.internal.binary;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.SparseTensors;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipFile;

/**
 * Reads what {@code scipy.sparse.save_npz} writes: COO, CSR, CSC, BSR and DIA. Each rank takes an
 * even share of the stored values and works out their coordinates.
 */
final class ScipyReader {
  /** A member of Tartan's own, which SciPy ignores. */
  static final String FILL = "fill_value";

  private static final int MOST_AXES = 64;

  private final FileJob job;
  private final ZipFile zip;
  private final long[] shape;
  private final StoredArray data;

  private record Loaded(ScipyReader reader, Entries entries, Scalar fill) {}

  private ScipyReader(FileJob job, ZipFile zip) throws IOException {
    this.job = job;
    this.zip = zip;
    long axes = length("shape");
    require(axes <= MOST_AXES, "'shape' has too many axes");
    shape = range("shape", 0, axes, DType.INT64).segment().toArray(JAVA_LONG);
    require(Arrays.stream(shape).allMatch(extent -> extent >= 0), "'shape' is negative");
    data = describe("data");
  }

  static Tensor read(FileJob job, ZipFile zip) {
    Loaded loaded =
        job.agree(
            () -> {
              ScipyReader reader = new ScipyReader(job, zip);
              return new Loaded(reader, reader.entries(), reader.fill());
            });
    return SparseTensors.build(job, loaded.reader.shape, loaded.entries, loaded.fill);
  }

  private Entries entries() throws IOException {
    String format;
    try (ZippedArray member = new ZippedArray(zip, "format", true)) {
      // Old versions stored the name as UTF-32.
      format = new String(member.bytes(MOST_AXES), ISO_8859_1).replace("\0", "");
    }
    require(
        format.equals("coo") || shape.length == 2 || (format.equals("csr") && shape.length == 1),
        "'shape' is not that of a matrix");
    int dataAxes = format.equals("bsr") ? 3 : format.equals("dia") ? 2 : 1;
    require(data.shape().length == dataAxes, "'data' should have " + dataAxes + " axes");
    Entries entries =
        switch (format) {
          case "coo" -> coordinateList();
          case "csr", "csc" -> compressed(format.equals("csr"));
          case "bsr" -> blocks();
          case "dia" -> diagonals();
          default ->
              throw new BadFile("the sparse format " + BadFile.quote(format) + " is not known");
        };
    for (int axis = 0; axis < shape.length; axis++) {
      SparseTensors.requireBelow(entries.coordinates().get(axis), shape[axis]);
    }
    return entries;
  }

  private Scalar fill() throws IOException {
    if (zip.getEntry(FILL + ZippedArray.SUFFIX) == null) {
      return Scalar.zero(dtype());
    }
    require(length(FILL) == 1, "'" + FILL + "' is not one number");
    return Scalar.of(range(FILL, 0, 1, dtype()));
  }

  private Entries coordinateList() throws IOException {
    long total = data.shape()[0];
    long from = shareStart(total, job.rank());
    long to = shareStart(total, job.rank() + 1);
    List<Strided> coordinates = new ArrayList<>();
    if (zip.getEntry("coords" + ZippedArray.SUFFIX) == null) {
      require(shape.length == 2, "'shape' is not that of a matrix");
      for (String name : List.of("row", "col")) {
        require(length(name) == total, "'" + name + "' and 'data' differ in length");
        coordinates.add(range(name, from, to, DType.INT64));
      }
    } else {
      long[] expected = {shape.length, total};
      require(
          Arrays.equals(describe("coords").shape(), expected),
          "'coords' and 'data' differ in length");
      Strided all = slice("coords", 1, from, to, DType.INT64).reshape(shape.length, to - from);
      for (int axis = 0; axis < shape.length; axis++) {
        coordinates.add(all.select(0, axis));
      }
    }
    return new Entries(coordinates, range("data", from, to, dtype()));
  }

  private Entries compressed(boolean byRow) throws IOException {
    long total = usedLength();
    long from = shareStart(total, job.rank());
    long to = shareStart(total, job.rank() + 1);
    Strided minor = range("indices", from, to, DType.INT64);
    Strided values = range("data", from, to, dtype());
    if (shape.length == 1) {
      return new Entries(List.of(minor), values);
    }
    Strided major = expandPointers(shape[byRow ? 0 : 1], from, to);
    return new Entries(byRow ? List.of(major, minor) : List.of(minor, major), values);
  }

  private Entries blocks() throws IOException {
    long total = usedLength();
    long height = data.shape()[1];
    long width = data.shape()[2];
    require(height > 0 && width > 0, "its blocks are empty");
    long from = shareStart(total, job.rank());
    long to = shareStart(total, job.rank() + 1);
    long area = height * width;
    Strided values = range("data", from, to, dtype());
    Strided blockColumns = range("indices", from, to, DType.INT64);
    SparseTensors.requireBelow(blockColumns, shape[1] / width);
    MemorySegment lefts = blockColumns.segment();
    MemorySegment tops = expandPointers(shape[0] / height, from, to).segment();
    Strided rows = Strided.empty(DType.INT64, values.size());
    Strided columns = Strided.empty(DType.INT64, values.size());
    MemorySegment rowOut = rows.segment();
    MemorySegment columnOut = columns.segment();
    for (long i = 0; i < values.size(); i++) {
      rowOut.setAtIndex(
          JAVA_LONG, i, tops.getAtIndex(JAVA_LONG, i / area) * height + i % area / width);
      columnOut.setAtIndex(JAVA_LONG, i, lefts.getAtIndex(JAVA_LONG, i / area) * width + i % width);
    }
    return new Entries(List.of(rows, columns), values);
  }

  /** Drops what lies outside the matrix, and zeros, which are padding here, as SciPy does. */
  private Entries diagonals() throws IOException {
    long count = data.shape()[0];
    long length = data.shape()[1];
    require(length("offsets") == count, "'offsets' and 'data' differ in length");
    MemorySegment offsets = range("offsets", 0, count, DType.INT64).segment();
    long from = shareStart(length, job.rank());
    long width = shareStart(length, job.rank() + 1) - from;
    Strided values = slice("data", 1, from, from + width, dtype());
    MemorySegment nonzero = values.astype(DType.BOOL).segment();
    Strided rows = Strided.empty(DType.INT64, values.size());
    Strided columns = Strided.empty(DType.INT64, values.size());
    MemorySegment rowOut = rows.segment();
    MemorySegment columnOut = columns.segment();
    MemorySegment bytes = values.segment();
    long size = dtype().byteSize();
    long kept = 0;
    for (long i = 0; i < values.size(); i++) {
      long column = from + i % width;
      long row = column - offsets.getAtIndex(JAVA_LONG, i / width);
      boolean inside = row >= 0 && row < shape[0] && column < shape[1];
      if (inside && nonzero.get(JAVA_BOOLEAN, i)) {
        rowOut.setAtIndex(JAVA_LONG, kept, row);
        columnOut.setAtIndex(JAVA_LONG, kept, column);
        MemorySegment.copy(bytes, i * size, bytes, kept++ * size, size);
      }
    }
    return new Entries(
        List.of(rows.slice(0, 0, kept), columns.slice(0, 0, kept)), values.slice(0, 0, kept));
  }

  /** Returns how many entries the pointers reach; SciPy may keep spare room behind them. */
  private long usedLength() throws IOException {
    require(length("indices") == data.shape()[0], "'indices' and 'data' differ in length");
    long pointers = length("indptr");
    require(pointers > 0, "'indptr' is empty");
    long used = range("indptr", pointers - 1, pointers, DType.INT64).getLong(0);
    require(used >= 0 && used <= data.shape()[0], "'indptr' ends outside 'data'");
    return used;
  }

  private Strided expandPointers(long rows, long from, long to) throws IOException {
    require(length("indptr") - 1 == rows, "'indptr' does not match 'shape'");
    try (ZippedArray member = new ZippedArray(zip, "indptr", job.isLastRank())) {
      return Pointers.expand(
          rows, from, to, (first, end) -> member.slice(0, first, end, DType.INT64));
    }
  }

  private long shareStart(long total, int rank) {
    return Parallel.boundary(total, job.ranks(), rank);
  }

  private DType dtype() {
    return job.dtypeOr(data.type().dtype());
  }

  private StoredArray describe(String name) throws IOException {
    try (ZippedArray member = new ZippedArray(zip, name, false)) {
      return member.array();
    }
  }

  private long length(String name) throws IOException {
    long[] extents = describe(name).shape();
    require(extents.length <= 1, "'" + name + "' is not a list");
    return Axes.size(extents);
  }

  private Strided range(String name, long from, long to, DType dtype) throws IOException {
    return slice(name, 0, from, to, dtype);
  }

  private Strided slice(String name, int axis, long from, long to, DType dtype) throws IOException {
    try (ZippedArray member = new ZippedArray(zip, name, job.isLastRank())) {
      return member.slice(axis, from, to, dtype);
    }
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new BadFile("it is not a valid SciPy sparse archive: " + fault);
    }
  }
}
