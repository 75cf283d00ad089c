package dev.tartan.spark.internal;

import dev.tartan.array.DType;
import java.io.Serializable;
import java.util.List;

/** What a task must know to make a tensor of some columns. */
public record Layout(Form form, DType dtype, List<Field> fields) implements Serializable {
  /** The kinds of tensor. */
  public enum Form {
    VECTOR,
    MATRIX,
    SPARSE
  }

  /** What a column holds in each row. */
  enum Cell {
    NUMBER,
    ARRAY,
    ML_VECTOR
  }

  record Field(String name, Cell cell, boolean mayHoldNull) implements Serializable {}

  /** The type in which the elements travel. */
  DType wideType() {
    return dtype == DType.INT64 ? DType.INT64 : DType.FLOAT64;
  }

  static IllegalArgumentException ragged(Field field, long one, long other) {
    return new IllegalArgumentException(
        "the column %s has rows of %d and of %d elements".formatted(field.name, one, other));
  }
}
