package dev.tartan.spark.internal;

import dev.tartan.array.DType;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.UserDefinedType;

/** Turns a result's blocks into the cells of a column, in Spark's inner form. */
record Cells(Stored.Description tensor, boolean asVectors) implements Serializable {
  DataType type() {
    if (holdsVectors()) {
      return SQLDataTypes.VectorType();
    }
    DataType element =
        switch (tensor.dtype()) {
          case BOOL -> DataTypes.BooleanType;
          case INT8 -> DataTypes.ByteType;
          case INT16, UINT8 -> DataTypes.ShortType;
          case INT32 -> DataTypes.IntegerType;
          case INT64 -> DataTypes.LongType;
          case FLOAT32 -> DataTypes.FloatType;
          default -> DataTypes.DoubleType;
        };
    return tensor.isMatrix() ? DataTypes.createArrayType(element, false) : element;
  }

  private boolean holdsVectors() {
    return tensor.isMatrix() && (asVectors || tensor.isSparse());
  }

  /** A cell for each row. */
  List<Object> of(RowBlock block) {
    if (tensor.isSparse()) {
      return sparseRows(block);
    }
    ByteBuffer elements = block.buffer();
    return IntStream.range(0, block.rows())
        .mapToObj(
            row -> tensor.isMatrix() ? denseRow(block, elements, row) : element(elements, row))
        .toList();
  }

  private Object element(ByteBuffer elements, int index) {
    int at = index * tensor.dtype().byteSize();
    return switch (tensor.dtype()) {
      case BOOL -> (Object) (elements.get(at) != 0);
      case INT8 -> (Object) elements.get(at);
      case UINT8 -> (Object) (short) Byte.toUnsignedInt(elements.get(at));
      case INT16 -> (Object) elements.getShort(at);
      case INT32 -> (Object) elements.getInt(at);
      case INT64 -> (Object) elements.getLong(at);
      case FLOAT32 -> (Object) elements.getFloat(at);
      default -> (Object) elements.getDouble(at);
    };
  }

  private Object denseRow(RowBlock block, ByteBuffer elements, int row) {
    int width = tensor.width();
    if (tensor.dtype() == DType.FLOAT64) {
      double[] values = new double[width];
      long at = (long) row * width * Double.BYTES;
      MemorySegment.copy(block.data(), ValueLayout.JAVA_DOUBLE_UNALIGNED, at, values, 0, width);
      return asVectors ? inner(Vectors.dense(values)) : UnsafeArrayData.fromPrimitiveArray(values);
    }
    Object[] values = new Object[width];
    Arrays.setAll(values, i -> element(elements, row * width + i));
    return asVectors
        ? inner(Vectors.dense(Arrays.stream(values).mapToDouble(Cells::toDouble).toArray()))
        : new GenericArrayData(values);
  }

  private static double toDouble(Object element) {
    return element instanceof Number number ? number.doubleValue() : element.equals(true) ? 1 : 0;
  }

  private List<Object> sparseRows(RowBlock block) {
    ByteBuffer entries = block.buffer();
    Object[] rows = new Object[block.rows()];
    for (int row = 0; row < rows.length; row++) {
      int end = entries.position();
      while (end < entries.limit() && entries.getLong(end) == row) {
        end += RowBlock.ENTRY_BYTES;
      }
      int[] columns = new int[(end - entries.position()) / RowBlock.ENTRY_BYTES];
      double[] values = new double[columns.length];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = (int) entries.position(entries.position() + Long.BYTES).getLong();
        values[i] = entries.getDouble();
      }
      rows[row] = inner(Vectors.sparse(tensor.width(), columns, values));
    }
    return List.of(rows);
  }

  @SuppressWarnings("unchecked")
  private static Object inner(Vector vector) {
    return ((UserDefinedType<Vector>) SQLDataTypes.VectorType()).serialize(vector);
  }
}
