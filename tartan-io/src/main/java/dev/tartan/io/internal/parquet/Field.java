package dev.tartan.io.internal.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.hardwood.metadata.ConvertedType;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.SchemaElement;
import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ElementType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * One column of values: a leaf of the schema. A value's definition level counts how many of the
 * optional and repeated fields above it are present.
 *
 * @param index its place among the leaves
 * @param present the definition level of a value that is not null
 * @param listLevels for each list around it, the definition level at which that has an element
 */
record Field(
    String name,
    int index,
    SchemaElement leaf,
    int present,
    List<Integer> listLevels,
    boolean isInMap) {
  private static final int DEEPEST = 100;

  static List<Field> leavesOf(List<SchemaElement> schema) {
    List<Field> leaves = new ArrayList<>();
    Deque<SchemaElement> rest = new ArrayDeque<>(schema);
    SchemaElement root = rest.pop();
    new Field("", 0, root, 0, List.of(), false).collect(rest, 0, 0, leaves);
    Pages.require(rest.isEmpty());
    return leaves;
  }

  /** Reads the fields below this group, of which {@code wrappers} levels only spell a list. */
  private void collect(Deque<SchemaElement> rest, int wrappers, int depth, List<Field> leaves) {
    int children = Objects.requireNonNullElse(leaf.numChildren(), 0);
    Pages.require(depth < DEEPEST && children <= rest.size());
    for (int i = 0; i < children; i++) {
      SchemaElement child = rest.pop();
      int level = present + (child.repetitionType() == RepetitionType.REQUIRED ? 0 : 1);
      List<Integer> lists = new ArrayList<>(listLevels);
      if (child.repetitionType() == RepetitionType.REPEATED) {
        lists.add(level);
      }
      boolean isWrapper = wrappers > 0 && children == 1;
      String childName =
          isWrapper ? name : name.isEmpty() ? child.name() : name + "." + child.name();
      boolean isMap =
          child.convertedType() == ConvertedType.MAP
              || child.logicalType() instanceof LogicalType.MapType;
      Field field = new Field(childName, leaves.size(), child, level, lists, isInMap || isMap);
      if (child.isPrimitive()) {
        leaves.add(field);
      } else {
        boolean isList =
            child.convertedType() == ConvertedType.LIST
                || child.logicalType() instanceof LogicalType.ListType;
        field.collect(rest, isList ? 2 : isWrapper ? wrappers - 1 : 0, depth + 1, leaves);
      }
    }
  }

  boolean isList() {
    return !listLevels.isEmpty();
  }

  boolean isDecimal() {
    return leaf.convertedType() == ConvertedType.DECIMAL
        || leaf.logicalType() instanceof LogicalType.DecimalType;
  }

  int scale() {
    return leaf.logicalType() instanceof LogicalType.DecimalType decimal
        ? decimal.scale()
        : Objects.requireNonNullElse(leaf.scale(), 0);
  }

  /** Returns the bytes of a plainly encoded value; a boolean counts as one. */
  int valueBytes() {
    return switch (leaf.type()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      default -> Objects.requireNonNullElse(leaf.typeLength(), 0);
    };
  }

  /** Returns what the values are, refusing what is no number. */
  ElementType type() {
    PhysicalType physical = leaf.type();
    String converted = leaf.convertedType() == null ? "" : leaf.convertedType().name();
    boolean isInteger = physical == PhysicalType.INT32 || physical == PhysicalType.INT64;
    if (isInMap || physical == PhysicalType.BYTE_ARRAY) {
      throw new BadFile("it holds " + (isInMap ? "maps" : "text or bytes") + ", not numbers");
    }
    if (isDecimal() && valueBytes() > 0 && valueBytes() <= 32) {
      return ElementType.of(DType.FLOAT64);
    }
    if (isInteger && leaf.logicalType() instanceof LogicalType.IntType integer) {
      return little(integer.isSigned() ? 'i' : 'u', integer.bitWidth() / Byte.SIZE);
    }
    if (isInteger && converted.matches("U?INT_\\d+")) {
      return little(
          converted.startsWith("U") ? 'u' : 'i',
          Integer.parseInt(converted.replaceAll("\\D", "")) / Byte.SIZE);
    }
    if (leaf.logicalType() instanceof LogicalType.Float16Type && valueBytes() == Short.BYTES) {
      return little('f', Short.BYTES);
    }
    if (leaf.logicalType() != null
        || !converted.isEmpty()
        || physical == PhysicalType.INT96
        || physical == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
      boolean isTime =
          (isInteger && !(leaf.logicalType() instanceof LogicalType.NullType))
              || physical == PhysicalType.INT96;
      throw new BadFile(
          "it holds " + (isTime ? "dates or times" : "bytes or only nulls") + ", not numbers");
    }
    return little(physical == PhysicalType.BOOLEAN ? 'b' : isInteger ? 'i' : 'f', valueBytes());
  }

  /** Returns the type of the decoded bytes: narrow integers take four, and decimals are doubles. */
  ElementType decodedType() {
    ElementType type = type();
    return isDecimal() || type.size() == valueBytes() ? type : little('i', valueBytes());
  }

  private static ElementType little(char kind, int size) {
    return new ElementType(kind, size, LITTLE_ENDIAN);
  }
}
