package dev.tartan.arrow.internal;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * A column of numbers that has the shape of an array.
 *
 * @param widths the sizes of its nested lists, from the outside in
 * @param cell the shape of one row
 */
record ColumnType(String name, Element element, List<Long> widths, Cell cell) {

  static ColumnType of(Field field) {
    String name = field.getName() == null ? "" : field.getName();
    List<Long> widths = new ArrayList<>();
    Field inner = field;
    while (storage(inner) instanceof ArrowType.FixedSizeList list
        && inner.getDictionary() == null) {
      widths.add((long) list.getListSize());
      inner = inner.getChildren().getFirst();
    }
    ArrowType type = storage(inner);
    if (inner.getDictionary() != null) {
      throw new Unconvertible(describe(name) + " is dictionary-encoded; decode it first");
    }
    Element element =
        Element.find(each -> each.type().equals(type))
            .orElseThrow(() -> notNumbers(name, type.toString()));
    return new ColumnType(name, element, widths, Cell.of(field, widths, describe(name)));
  }

  static Unconvertible notNumbers(String name, String type) {
    return new Unconvertible(
        "%s holds %s, and only numbers and fixed-size lists of them make an array"
            .formatted(describe(name), type));
  }

  private static ArrowType storage(Field field) {
    return field.getType() instanceof ArrowType.ExtensionType extension
        ? extension.storageType()
        : field.getType();
  }

  /** Returns the field that an array is given to Arrow as. */
  static Field fieldFor(String name, DType dtype, long[] shape) {
    if (shape.length == 0) {
      throw new Unconvertible("an Arrow column needs an axis of rows; reshape a scalar to (1)");
    }
    ArrowType numbers = Element.of(dtype).type();
    if (shape.length == 1) {
      return Field.nullable(name, numbers);
    }
    long[] row = Arrays.copyOfRange(shape, 1, shape.length);
    if (Axes.size(row) > Integer.MAX_VALUE) {
      throw new Unconvertible("rows of shape " + Axes.format(row) + " are too long for Arrow");
    }
    ArrowType list = new ArrowType.FixedSizeList((int) Axes.size(row));
    Map<String, String> metadata = row.length == 1 ? Map.of() : Cell.metadataFor(row);
    return new Field(
        name, new FieldType(true, list, null, metadata), List.of(Field.nullable("item", numbers)));
  }

  /** Returns how many slots of a level one row has. Level 0 is the rows, and the last numbers. */
  long slotsPerRow(int level) {
    return widths.stream().limit(level).reduce(1L, Math::multiplyExact);
  }

  long rowSize() {
    return slotsPerRow(widths.size());
  }

  long[] shape(long rows) {
    return withRows(rows, cell.axes().stream().map(cell.stored()::get));
  }

  /** Gives the array's shape to rows that lie as Arrow stores them, without copying. */
  Strided shaped(Strided values, long rows) {
    IntStream axes = cell.axes().stream().mapToInt(axis -> axis + 1);
    return values
        .reshape(withRows(rows, cell.stored().stream()))
        .transpose(IntStream.concat(IntStream.of(0), axes).toArray());
  }

  private static long[] withRows(long rows, Stream<Long> extents) {
    return Stream.concat(Stream.of(rows), extents).mapToLong(Long::longValue).toArray();
  }

  @Override
  public String toString() {
    return describe(name);
  }

  private static String describe(String name) {
    return name.isEmpty() ? "the column" : "column " + BadFile.quote(name);
  }
}
