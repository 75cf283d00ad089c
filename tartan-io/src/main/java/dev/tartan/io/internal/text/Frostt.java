package dev.tartan.io.internal.text;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.SparseTensors;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** FROSTT's format for sparse tensors: a line for each entry, with its indices and its value. */
public final class Frostt {
  private final FrosttHeader header;
  private final ValueType type;
  private final IndexAxis[] axes;
  private final long one;

  /** Whether this rank met a value that could not be an index. */
  private volatile boolean sawPlainValue;

  private Frostt(FileJob job, FrosttHeader header) {
    this.header = header;
    type = header.type();
    one = type.one();
    long[] shape = header.shape();
    axes = new IndexAxis[header.order()];
    for (int axis = 0; axis < axes.length; axis++) {
      int base = IndexAxis.base(job, axis, axes.length, 1);
      long extent = shape == null ? IndexAxis.OPEN : shape[axis];
      axes[axis] = new IndexAxis("index in column " + (axis + 1), base, extent);
    }
  }

  /** Collective. */
  public static Tensor read(FileJob job) {
    TextFile file = TextFile.of(job);
    FrosttHeader header = job.agree(() -> FrosttHeader.read(job, file));
    Frostt reader = new Frostt(job, header);
    List<DType> types =
        Stream.concat(
                Arrays.stream(reader.axes).map(IndexAxis::dtype), Stream.of(header.type().dtype()))
            .toList();
    Body.Parsed body = new Body(file, header.bodyStart()).parse(job, types, reader::parse);
    Head.Line countLine = header.countLine();
    if (countLine != null) {
      countLine.requireEntries(countLine.sizes()[1], body.total());
    }
    Entries entries = Entries.of(body.columns());
    long[] shape = header.shape() == null ? SparseTensors.bounds(job, entries) : header.shape();
    Tensor tensor = SparseTensors.build(job, shape, entries, header.fill());
    if (!header.isStated() && !job.anywhere(reader.sawPlainValue)) {
      doubtLastColumn(job, body.total() - Sparse.nnz(tensor));
    }
    return tensor;
  }

  /** Some files have no values. Entries that repeat without the last column give them away. */
  private static void doubtLastColumn(FileJob job, long repeats) {
    String doubt = "its last column holds only whole numbers, which may be values or indices";
    if (repeats > 0) {
      throw new BadFile(
          "%s, and without it %d entries repeat a position; settle it with %s"
              .formatted(doubt, repeats, Option.VALUES));
    }
    job.warn(doubt + "; they are read as values. Settle it with " + Option.VALUES);
  }

  private void parse(Cursor text, Batch into) {
    boolean inDoubt = !header.isStated() && !sawPlainValue;
    while (text.nextContent()) {
      for (int axis = 0; axis < axes.length; axis++) {
        into.add(axis, axes[axis].fromZero(expectWord(text).integer()));
      }
      long real = header.hasValues() ? type.next(expectWord(text)) : one;
      if (inDoubt && !text.wordIsDigits()) {
        inDoubt = false;
        sawPlainValue = true;
      }
      boolean hasImaginary = header.hasValues() && type.dtype().isComplex() && text.hasWord();
      type.add(into, axes.length, real, hasImaginary ? type.next(text) : 0);
      if (text.hasWord()) {
        throw wrongWidth("more");
      }
      into.endRecord();
    }
  }

  private Cursor expectWord(Cursor text) {
    if (!text.hasWord()) {
      throw wrongWidth("fewer");
    }
    return text;
  }

  private BadFile wrongWidth(String comparison) {
    return new BadFile(
        "the line has %s numbers than an entry, which here is %d indices and %s value"
            .formatted(comparison, axes.length, header.hasValues() ? "a" : "no"));
  }

  /** Writes a dense tensor's elements other than 0. Collective. */
  public static void write(FileJob job, Tensor tensor, Path path) {
    Tensor sparse = tensor.toSparse();
    String header = "#" + Stamp.of(sparse, true, SparseTensors.hasFill(sparse));
    TextWriter.sparse(job, path, header, SparseTensors.entriesToWrite(sparse), "");
  }
}
