package dev.tartan.io.internal.matlab;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Reasons;
import dev.tartan.io.internal.Shards;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.FlatFile;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Writes version 5 without compression, so that each rank can write its own part. A vector becomes
 * a column, and a sparse matrix whose fill is 0 stays sparse.
 */
public final class MatlabWriter {
  private static final String DESCRIPTION = "MATLAB 5.0 MAT-file, written by Tartan";
  private static final int DESCRIPTION_BYTES = 116;

  private final FileJob job;
  private final FlatFile file;
  private long end = Matlab.HEADER_BYTES;

  private MatlabWriter(FileJob job) {
    this.job = job;
    file = new FlatFile(job);
  }

  /** Collective. */
  public static void write(FileJob job, Checkpoint checkpoint, Path path) {
    MatlabWriter writer = new MatlabWriter(job);
    ByteBuffer header =
        buffer(Matlab.HEADER_BYTES)
            .put(("%-" + DESCRIPTION_BYTES + "s").formatted(DESCRIPTION).getBytes(US_ASCII));
    writer.file.put(
        0,
        whole(header.putLong(0).putShort((short) Matlab.VERSION_5).put("IM".getBytes(US_ASCII))));
    if (checkpoint.addsTo(job)) {
      job.agree(() -> Reasons.inOldFile(() -> Matlab5.others(job.file(), checkpoint)))
          .forEach(writer::keep);
    }
    checkpoint.tensors().forEach(writer::add);
    writer.file.writeTo(path);
  }

  private void keep(Elements.Stored variable) {
    long tag = variable.isCompressed() ? Elements.TAG_BYTES : 0;
    file.keep(end, variable.start() - tag, variable.length() + tag);
    end += variable.length() + tag;
  }

  private void add(String name, Tensor tensor) {
    if (!name.matches("[A-Za-z]\\w{0,62}")) {
      throw new BadFile(BadFile.quote(name) + " cannot be the name of a MATLAB variable");
    }
    long[] shape = tensor.ndim() >= 2 ? tensor.shape() : new long[] {tensor.size(), 1};
    Arrays.stream(shape).forEach(MatlabWriter::narrow);
    boolean isSparse = tensor.isSparse() && tensor.ndim() == 2 && !SparseTensors.hasFill(tensor);
    MatlabClass declared =
        MatlabClass.find(
                candidate -> candidate.type().equals(ElementType.of(tensor.dtype().realType())))
            .orElseThrow();
    int flags =
        (isSparse ? Variable.SPARSE : declared.arrayCode)
            | (declared == MatlabClass.LOGICAL ? Variable.LOGICAL : 0)
            | (tensor.dtype().isComplex() ? Variable.COMPLEX : 0);
    Entries entries = isSparse ? SparseTensors.entriesToWrite(tensor.transpose()) : null;
    long[] counts = job.allGather(entries == null ? 0 : entries.count());
    long start = end;
    end += Elements.TAG_BYTES;
    small(
        MatlabClass.UINT32,
        buffer(8)
            .putInt(flags)
            .putInt(isSparse ? narrow(Math.max(1, Arrays.stream(counts).sum())) : 0));
    ByteBuffer extents = buffer(Integer.BYTES * shape.length);
    Arrays.stream(shape).forEach(extent -> extents.putInt((int) extent));
    small(MatlabClass.INT32, extents);
    small(MatlabClass.INT8, ByteBuffer.wrap(name.getBytes(US_ASCII)));
    if (entries != null) {
      sparse(entries, counts, shape[1]);
    } else {
      values(declared, tensor.transpose());
    }
    tag(start, Elements.MATRIX, end - start - Elements.TAG_BYTES);
  }

  /** MATLAB's sparse matrices hold only doubles or logical values. */
  private void sparse(Entries byColumns, long[] counts, long width) {
    values(MatlabClass.INT32, Shards.joined(job, byColumns.coordinates().get(1).as(DType.INT32)));
    long before = Arrays.stream(counts, 0, job.rank()).sum();
    Strided columns = byColumns.coordinates().getFirst().as(DType.INT64).contiguous();
    long[] reached =
        job.allGather(columns.size() == 0 ? 0 : columns.getLong(columns.size() - 1) + 1);
    long from = Arrays.stream(reached, 0, job.rank()).max().orElse(0);
    long to = job.isLastRank() ? width + 1 : Math.max(from, reached[job.rank()]);
    values(
        MatlabClass.INT32, Shards.joined(job, job.agree(() -> starts(columns, before, from, to))));
    Tensor values = Shards.joined(job, byColumns.values());
    if (values.dtype() == DType.BOOL) {
      values(MatlabClass.LOGICAL, values);
    } else {
      values(
          MatlabClass.DOUBLE,
          values.astype(values.dtype().isComplex() ? DType.COMPLEX128 : DType.FLOAT64));
    }
  }

  /** Returns where the columns {@code [from, to)} start, none of which an earlier rank holds. */
  private static Strided starts(Strided columns, long before, long from, long to) {
    Strided starts = Strided.empty(DType.INT32, to - from);
    MemorySegment sorted = columns.segment();
    MemorySegment out = starts.segment();
    for (long column = from, entry = 0; column < to; column++) {
      while (entry < columns.size() && sorted.getAtIndex(JAVA_LONG, entry) < column) {
        entry++;
      }
      out.setAtIndex(JAVA_INT, column - from, (int) (before + entry));
    }
    return starts;
  }

  private void values(MatlabClass stored, Tensor values) {
    for (Tensor part :
        values.dtype().isComplex()
            ? List.of(Elementwise.real(values), Elementwise.imag(values))
            : List.of(values)) {
      file.put(element(stored, FlatFile.byteSize(part)), part);
    }
  }

  private void small(MatlabClass stored, ByteBuffer data) {
    file.put(element(stored, data.capacity()), whole(data));
  }

  /** Places a tag and the padding, and returns where the data between them goes. */
  private long element(MatlabClass stored, long bytes) {
    tag(end, stored.dataCode, bytes);
    long data = end + Elements.TAG_BYTES;
    byte[] padding = new byte[(int) (-bytes & 7)];
    file.put(data + bytes, padding);
    end = data + bytes + padding.length;
    return data;
  }

  private void tag(long position, int code, long bytes) {
    file.put(position, whole(buffer(Elements.TAG_BYTES).putInt(code).putInt(narrow(bytes))));
  }

  private static int narrow(long size) {
    if (size > Integer.MAX_VALUE) {
      throw new BadFile(
          "a MATLAB variable of version 5 is below 2 GiB; write .h5, which h5read reads");
    }
    return (int) size;
  }

  private static byte[] whole(ByteBuffer buffer) {
    return MemorySegment.ofBuffer(buffer.rewind()).toArray(JAVA_BYTE);
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
  }
}
