package dev.tartan.spark.internal;

import dev.tartan.array.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.UserDefinedType;

/** Checked columns, cast to the type in which their elements travel. */
public record Source(Dataset<Row> frame, Layout layout) {
  private static final Set<DataType> INTEGERS =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType);

  public static Source of(Dataset<?> frame, List<String> names, Layout.Form form) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("name at least one column");
    }
    Column[] columns = names.stream().map(frame::col).toArray(Column[]::new);
    StructField[] types = frame.select(columns).schema().fields();
    if (types.length != columns.length) {
      throw new IllegalArgumentException("name each column, instead of " + names);
    }
    List<Layout.Field> fields = new ArrayList<>();
    List<DataType> elements = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      DataType type = types[i].dataType();
      Layout.Cell cell = cellOf(type);
      DataType element = elementOf(type);
      boolean isNumber = element instanceof NumericType || INTEGERS.contains(element);
      if (!isNumber || (form == Layout.Form.VECTOR && cell != Layout.Cell.NUMBER)) {
        String wanted = form == Layout.Form.VECTOR ? "" : ", arrays of numbers or vectors";
        throw new IllegalArgumentException(
            "the column %s holds %s, and not numbers%s"
                .formatted(names.get(i), type.simpleString(), wanted));
      }
      boolean nullElements = type instanceof ArrayType array && array.containsNull();
      fields.add(new Layout.Field(names.get(i), cell, nullElements));
      elements.add(element);
    }
    DType dtype = commonType(elements);
    DataType wide = dtype == DType.INT64 ? DataTypes.LongType : DataTypes.DoubleType;
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          switch (fields.get(i).cell()) {
            case NUMBER -> columns[i].cast(wide);
            case ARRAY -> columns[i].cast(DataTypes.createArrayType(wide));
            case ML_VECTOR -> columns[i];
          };
    }
    return new Source(frame.select(columns), new Layout(form, dtype, List.copyOf(fields)));
  }

  private static Layout.Cell cellOf(DataType type) {
    // The old and the new MLlib store their vectors alike.
    if (type instanceof UserDefinedType<?> own
        && own.userClass().getName().matches("org\\.apache\\.spark\\.ml(lib)?\\.linalg\\.Vector")) {
      return Layout.Cell.ML_VECTOR;
    }
    return type instanceof ArrayType ? Layout.Cell.ARRAY : Layout.Cell.NUMBER;
  }

  private static DataType elementOf(DataType type) {
    return switch (cellOf(type)) {
      case NUMBER -> type;
      case ARRAY -> ((ArrayType) type).elementType();
      case ML_VECTOR -> DataTypes.DoubleType;
    };
  }

  private static DType commonType(List<DataType> elements) {
    if (INTEGERS.containsAll(elements)) {
      return DType.INT64;
    }
    return elements.stream().allMatch(DataTypes.FloatType::equals) ? DType.FLOAT32 : DType.FLOAT64;
  }

  /** The rows as encoded {@link RowBlock}s, in the DataFrame's partitions. */
  JavaRDD<byte[]> blocks(int input) {
    Layout shipped = layout;
    return frame
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(rows -> new RowPacker(input, shipped, rows));
  }
}
