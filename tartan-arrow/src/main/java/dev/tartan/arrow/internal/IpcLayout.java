package dev.tartan.arrow.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Where everything lies in a file of one column with no nulls. It follows from the shape alone. */
final class IpcLayout {
  /** All but the values, by position. */
  final Map<Long, byte[]> metadata = new LinkedHashMap<>();

  /** The bytes of values in each batch but the last. */
  final long batchBytes;

  private final ColumnType type;
  private final List<ArrowBlock> batches = new ArrayList<>();
  private long end;

  IpcLayout(Field field, long rows, long elementsPerBatch) {
    type = ColumnType.of(field);
    // A multiple of 8, so that each batch of bits ends on a byte.
    long batchRows = Math.max(1, elementsPerBatch / Math.max(1, type.rowSize()) / 8) * 8;
    batchBytes = type.element().bytesFor(batchRows * type.rowSize());
    Schema schema = new Schema(List.of(field));
    append((IpcFile.MAGIC + "\0\0").getBytes(US_ASCII));
    append(framed(MessageSerializer.serializeMetadata(schema, IpcOption.DEFAULT)));
    for (long row = 0; row < rows; row += batchRows) {
      appendBatch(Math.min(batchRows, rows - row));
    }
    append(framed(ByteBuffer.allocate(0)));
    FlatBufferBuilder builder = new FlatBufferBuilder();
    builder.finish(
        new ArrowFooter(schema, List.of(), batches, Map.of(), MetadataVersion.V5).writeTo(builder));
    byte[] footer = builder.sizedByteArray();
    append(footer);
    byte[] tail = new byte[Integer.BYTES + IpcFile.MAGIC.length()];
    littleEndian(tail).putInt(footer.length).put(IpcFile.MAGIC.getBytes(US_ASCII));
    append(tail);
  }

  /** Returns where a byte of the values lies, counted as if they were all side by side. */
  long positionOf(long index) {
    ArrowBlock batch = batches.get((int) (index / batchBytes));
    return batch.getOffset() + batch.getMetadataLength() + index % batchBytes;
  }

  private void appendBatch(long rows) {
    int levels = type.widths().size() + 1;
    long bytes = type.element().bytesFor(rows * type.rowSize());
    // A flatbuffer's vectors are built from their ends.
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, levels);
    for (int depth = levels - 1; depth >= 0; depth--) {
      FieldNode.createFieldNode(builder, rows * type.slotsPerRow(depth), 0);
    }
    int nodes = builder.endVector();
    RecordBatch.startBuffersVector(builder, levels + 1);
    Buffer.createBuffer(builder, 0, bytes);
    for (int depth = 0; depth < levels; depth++) {
      Buffer.createBuffer(builder, 0, 0);
    }
    int buffers = builder.endVector();
    RecordBatch.startRecordBatch(builder);
    RecordBatch.addLength(builder, rows);
    RecordBatch.addNodes(builder, nodes);
    RecordBatch.addBuffers(builder, buffers);
    int batch = RecordBatch.endRecordBatch(builder);
    byte[] header =
        framed(
            MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, batch, padded(bytes), IpcOption.DEFAULT));
    batches.add(new ArrowBlock(end, header.length, padded(bytes)));
    append(header);
    end += padded(bytes);
  }

  private void append(byte[] bytes) {
    metadata.put(end, bytes);
    end += bytes.length;
  }

  private static byte[] framed(ByteBuffer message) {
    int length = (int) padded(message.remaining());
    byte[] frame = new byte[2 * Integer.BYTES + length];
    littleEndian(frame).putInt(IpcFile.CONTINUATION).putInt(length).put(message);
    return frame;
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static long padded(long bytes) {
    return Math.ceilDiv(bytes, 8) * 8;
  }
}
