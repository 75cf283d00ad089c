package dev.tartan.spark.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;

/** Packs a partition's rows into encoded {@link RowBlock}s of longs, or of doubles' bits. */
final class RowPacker implements Iterator<byte[]> {
  /** The fields in which MLlib stores a vector. */
  private static final int VECTOR_FIELDS = 4;

  private static final int IS_DENSE = 0;
  private static final int SIZE = 1;
  private static final int INDICES = 2;
  private static final int VALUES = 3;

  private final int input;
  private final Layout layout;
  private final Iterator<InternalRow> rows;
  private final boolean isSparse;
  private final boolean isExact;
  private final int[] widths;
  private long[] words = new long[2 * RowBlock.USUAL_BYTES / Long.BYTES];
  private int used;
  private int rowInBlock;

  RowPacker(int input, Layout layout, Iterator<InternalRow> rows) {
    this.input = input;
    this.layout = layout;
    this.rows = rows;
    this.isSparse = layout.form() == Layout.Form.SPARSE;
    this.isExact = layout.dtype() == DType.INT64;
    this.widths = new int[layout.fields().size()];
    Arrays.fill(widths, -1);
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public byte[] next() {
    used = 0;
    rowInBlock = 0;
    do {
      InternalRow row = rows.next();
      long column = 0;
      for (int field = 0; field < widths.length; field++) {
        append(row, field, column);
        column += widths[field];
      }
      rowInBlock++;
    } while (Math.max(used, rowInBlock) < RowBlock.USUAL_BYTES / Long.BYTES && rows.hasNext());
    MemorySegment data = MemorySegment.ofArray(words).asSlice(0, (long) used * Long.BYTES);
    return new RowBlock(input, rowInBlock, widths, data).encode();
  }

  private void append(InternalRow row, int field, long column) {
    if (row.isNullAt(field)) {
      throw nullIn(field);
    }
    switch (layout.fields().get(field).cell()) {
      case NUMBER -> {
        begin(field, 1, 1);
        put(column, isExact ? row.getLong(field) : bitsOf(row.getDouble(field)));
      }
      case ARRAY -> appendAll(field, column, row.getArray(field));
      case ML_VECTOR -> {
        InternalRow vector = row.getStruct(field, VECTOR_FIELDS);
        if (vector.getByte(IS_DENSE) == 1) {
          appendAll(field, column, vector.getArray(VALUES));
        } else {
          appendStored(field, column, vector);
        }
      }
    }
  }

  private void appendAll(int field, long column, ArrayData values) {
    int count = values.numElements();
    begin(field, count, count);
    for (int i = 0; i < count && layout.fields().get(field).mayHoldNull(); i++) {
      if (values.isNullAt(i)) {
        throw nullIn(field);
      }
    }
    MemorySegment bits =
        isExact
            ? MemorySegment.ofArray(values.toLongArray())
            : MemorySegment.ofArray(values.toDoubleArray());
    if (isSparse) {
      for (int i = 0; i < count; i++) {
        put(column + i, bits.getAtIndex(JAVA_LONG, i));
      }
    } else {
      MemorySegment.copy(bits, JAVA_LONG, 0, words, used, count);
      used += count;
    }
  }

  private void appendStored(int field, long column, InternalRow vector) {
    int size = vector.getInt(SIZE);
    int[] indices = vector.getArray(INDICES).toIntArray();
    double[] values = vector.getArray(VALUES).toDoubleArray();
    begin(field, size, indices.length);
    if (!isSparse) {
      Arrays.fill(words, used, used + size, 0);
    }
    for (int i = 0; i < indices.length; i++) {
      if (isSparse) {
        put(column + indices[i], bitsOf(values[i]));
      } else {
        words[used + indices[i]] = bitsOf(values[i]);
      }
    }
    used += isSparse ? 0 : size;
  }

  /** Checks a cell's width, and makes room for it. */
  private void begin(int field, int width, int stored) {
    if (widths[field] >= 0 && widths[field] != width) {
      throw Layout.ragged(layout.fields().get(field), widths[field], width);
    }
    widths[field] = width;
    long needed = used + (isSparse ? 3L * stored : width);
    if (needed > words.length) {
      words = Arrays.copyOf(words, Math.toIntExact(needed + needed / 2));
    }
  }

  private void put(long column, long bits) {
    if (!isSparse) {
      words[used++] = bits;
    } else if (bits != 0) {
      words[used++] = rowInBlock;
      words[used++] = column;
      words[used++] = bits;
    }
  }

  private static long bitsOf(double value) {
    return Double.doubleToRawLongBits(value);
  }

  private IllegalArgumentException nullIn(int field) {
    return new IllegalArgumentException(
        "the column %s holds a null, which a tensor cannot; fill or drop those first"
            .formatted(layout.fields().get(field).name()));
  }
}
