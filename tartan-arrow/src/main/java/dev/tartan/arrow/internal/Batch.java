package dev.tartan.arrow.internal;

import static dev.tartan.arrow.internal.IpcFile.require;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** One record batch of a file. Its nodes and buffers follow the schema's fields, depth first. */
record Batch(RecordBatch header, MemorySegment body) {

  /** The indices of a column's first node and buffer, and of its count of variadic buffers. */
  record Start(int node, int buffer, int variadic) {}

  long rows() {
    return header.length();
  }

  /** Returns where each column starts, having checked that the batch holds just these. */
  List<Start> locate(List<Field> fields) {
    List<Start> starts = new ArrayList<>();
    Start next = new Start(0, 0, 0);
    for (Field field : fields) {
      require(
          rows() >= 0 && header.nodes(next.node).length() == rows(),
          "a batch's columns differ in length");
      starts.add(next);
      next = after(field, next);
    }
    require(
        next.node == header.nodesLength() && next.buffer == header.buffersLength(),
        "a batch does not fit the schema");
    long end = 0;
    for (int i = 0; i < header.buffersLength(); i++) {
      Buffer buffer = header.buffers(i);
      if (buffer.length() != 0) {
        require(buffer.offset() >= end && buffer.offset() % 8 == 0, "buffers are out of place");
        end = buffer.offset() + stored(i).bytes().byteSize();
      }
    }
    return starts;
  }

  private Start after(Field field, Start at) {
    if (field.getDictionary() != null) {
      return new Start(at.node + 1, at.buffer + 2, at.variadic);
    }
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
      int more = Math.toIntExact(header.variadicBufferCounts(at.variadic));
      return new Start(at.node + 1, at.buffer + 2 + more, at.variadic + 1);
    }
    Start next =
        new Start(at.node + 1, at.buffer + TypeLayout.getTypeBufferCount(type), at.variadic);
    for (Field child : field.getChildren()) {
      next = after(child, next);
    }
    return next;
  }

  /** Refuses a column whose buffers cannot hold its rows, without reading them. */
  void check(ColumnType type, Start start) {
    int last = type.widths().size();
    for (int depth = 0; depth <= last; depth++) {
      require(
          header.nodes(start.node + depth).length()
              == Math.multiplyExact(rows(), type.slotsPerRow(depth)),
          "the lists of " + type + " have the wrong length");
    }
    stored(start.buffer + last + 1)
        .requireRoomFor(type.element().bytesFor(rows() * type.rowSize()));
  }

  /** Returns some rows of a checked column. What is decompressed belongs to the open scope. */
  Chunk rows(ColumnType type, Start start, long from, long to) {
    int last = type.widths().size();
    List<Chunk.Level> levels = new ArrayList<>();
    for (int depth = 0; depth <= last; depth++) {
      FieldNode node = header.nodes(start.node + depth);
      StoredBuffer bitmap = stored(start.buffer + depth);
      MemorySegment validity = MemorySegment.NULL;
      long nulls = 0;
      if (!bitmap.isEmpty()) {
        validity = bitmap.first(Element.BIT.bytesFor(node.length()));
        nulls = Bits.countClear(validity, node.length());
      }
      require(nulls == node.nullCount(), "the nulls of " + type + " are miscounted");
      levels.add(new Chunk.Level(validity, from * type.slotsPerRow(depth)));
    }
    long bytes = type.element().bytesFor(to * type.rowSize());
    return new Chunk(type, to - from, levels, stored(start.buffer + last + 1).first(bytes));
  }

  private StoredBuffer stored(int index) {
    Buffer buffer = header.buffers(index);
    return new StoredBuffer(body.asSlice(buffer.offset(), buffer.length()), header.compression());
  }
}
