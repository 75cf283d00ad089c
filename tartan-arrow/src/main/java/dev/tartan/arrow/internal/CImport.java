package dev.tartan.arrow.internal;

import static dev.tartan.arrow.internal.CStruct.ARRAY;
import static dev.tartan.arrow.internal.CStruct.SCHEMA;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.io.internal.BadFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Consumes the structs of the C data interface. */
public final class CImport {
  private CImport() {}

  public static NdArray toArray(
      MemorySegment array, MemorySegment schema, @Nullable DType dtype, Arena arena) {
    MemorySegment owned = ARRAY.take(array);
    Chunk chunk;
    try {
      chunk = chunkOf(owned, consume(SCHEMA.take(schema)));
    } catch (RuntimeException failure) {
      ARRAY.release(owned);
      throw failure;
    }
    return chunk.toArray(dtype, arena, () -> ARRAY.release(owned));
  }

  private static ColumnType consume(MemorySegment schema) {
    try {
      String name =
          SCHEMA.get(schema, "name") == 0 ? "" : SCHEMA.follow(schema, "name").getString(0);
      return ColumnType.of(fieldOf(schema, name));
    } finally {
      SCHEMA.release(schema);
    }
  }

  private static Field fieldOf(MemorySegment schema, String name) {
    String format = SCHEMA.follow(schema, "format").getString(0);
    if (SCHEMA.get(schema, "dictionary") != 0) {
      throw ColumnType.notNumbers(name, "a dictionary's codes");
    }
    if (format.startsWith("+w:")) {
      ArrowType list = new ArrowType.FixedSizeList(Integer.parseInt(format.substring(3)));
      return new Field(
          name,
          new FieldType(true, list, null, metadataOf(SCHEMA.follow(schema, "metadata"))),
          List.of(fieldOf(SCHEMA.onlyChild(schema), name)));
    }
    return Element.find(element -> element.format.equals(format))
        .map(element -> Field.nullable(name, element.type()))
        .orElseThrow(() -> ColumnType.notNumbers(name, "the format " + BadFile.quote(format)));
  }

  /** Reads a count of pairs, and then keys and values that each start with their length. */
  private static Map<String, String> metadataOf(MemorySegment bytes) {
    int pairs = bytes.byteSize() == 0 ? 0 : bytes.get(JAVA_INT_UNALIGNED, 0);
    List<String> texts = new ArrayList<>();
    for (long at = Integer.BYTES; texts.size() < 2L * pairs; ) {
      int length = bytes.get(JAVA_INT_UNALIGNED, at);
      texts.add(new String(bytes.asSlice(at + Integer.BYTES, length).toArray(JAVA_BYTE), UTF_8));
      at += Integer.BYTES + (long) length;
    }
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < texts.size(); i += 2) {
      metadata.put(texts.get(i), texts.get(i + 1));
    }
    return metadata;
  }

  private static Chunk chunkOf(MemorySegment top, ColumnType type) {
    long rows = ARRAY.get(top, "length");
    List<Chunk.Level> levels = new ArrayList<>();
    MemorySegment array = top;
    long skipped = 0;
    for (int depth = 0; ; depth++) {
      boolean isLast = depth == type.widths().size();
      long count = Math.multiplyExact(rows, type.slotsPerRow(depth));
      long offset = ARRAY.get(array, "offset");
      if (count < 0
          || offset < 0
          || ARRAY.get(array, "length") < skipped + count
          || ARRAY.get(array, "n_buffers") != (isLast ? 2 : 1)) {
        throw new IllegalArgumentException("the ArrowArray does not fit its ArrowSchema");
      }
      long first = offset + skipped;
      long bitmap = ARRAY.get(array, "null_count") == 0 ? 0 : Element.BIT.bytesFor(first + count);
      levels.add(new Chunk.Level(buffer(array, 0, bitmap), first));
      if (isLast) {
        return new Chunk(
            type, rows, levels, buffer(array, 1, type.element().bytesFor(first + count)));
      }
      skipped = Math.multiplyExact(first, type.widths().get(depth));
      array = ARRAY.onlyChild(array);
    }
  }

  private static MemorySegment buffer(MemorySegment array, int index, long bytes) {
    return CStruct.memoryAt(ARRAY.follow(array, "buffers").getAtIndex(JAVA_LONG, index), bytes);
  }
}
