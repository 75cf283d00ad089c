package dev.tartan.arrow.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.io.internal.BadFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The columns and batches of an IPC file or stream. Arrow's own reader is not used, since it loads
 * whole batches and trusts their sizes. There are no checksums, so whatever a file says twice is
 * compared.
 */
record IpcFile(List<Field> fields, List<Batch> batches) {
  static final String MAGIC = "ARROW1";
  static final int CONTINUATION = -1;
  private static final int DEEPEST_NESTING = 64;

  /** A message, with the position of what follows it. */
  private record Frame(long start, Message message, MemorySegment body, long end) {}

  static IpcFile of(MemorySegment file) {
    if (hasText(file, 0, MAGIC)) {
      return ofFile(file);
    }
    if (file.byteSize() >= 8 && intAt(file, 0) == CONTINUATION) {
      return ofStream(file);
    }
    throw new BadFile(
        hasText(file, 0, "FEA1")
            ? "it is a Feather file of version 1; save it as version 2"
            : "it is not an Arrow IPC file or stream");
  }

  private static IpcFile ofStream(MemorySegment file) {
    Frame frame = frameAt(file, 0);
    IpcFile stream = new IpcFile(fieldsOf(frame), new ArrayList<>());
    while (true) {
      if (frame.end + 8 > file.byteSize()) {
        throw new BadFile("it is cut off: the stream has no end mark");
      }
      if (intAt(file, frame.end + 4) == 0) {
        require(frame.end + 8 == file.byteSize(), "more follows the stream's end mark");
        return stream;
      }
      frame = frameAt(file, frame.end);
      if (frame.message.headerType() != MessageHeader.DictionaryBatch) {
        stream.batches.add(batchOf(frame));
      }
    }
  }

  private static IpcFile ofFile(MemorySegment file) {
    long footerEnd = file.byteSize() - MAGIC.length() - Integer.BYTES;
    if (footerEnd < 8 || !hasText(file, footerEnd + Integer.BYTES, MAGIC)) {
      throw new BadFile("it is cut off: its footer is missing");
    }
    long footerStart = footerEnd - intAt(file, footerEnd);
    Footer footer =
        Footer.getRootAsFooter(file.asSlice(footerStart, footerEnd - footerStart).asByteBuffer());
    List<Field> fields = fieldsOf(footer.schema());
    List<Frame> batches = framesOf(file, footer.recordBatchesLength(), footer::recordBatches);
    List<Frame> all = new ArrayList<>(batches);
    all.addAll(framesOf(file, footer.dictionariesLength(), footer::dictionaries));
    all.sort(Comparator.comparingLong(Frame::start));

    long head = 8;
    while (head < 64 && intAt(file, head) == 0) {
      head += 8;
    }
    // Some writers put no proper schema message at the start.
    long end = all.isEmpty() ? footerStart : all.getFirst().start;
    if (intAt(file, head) == CONTINUATION) {
      Frame schema = frameAt(file, head);
      require(fields.equals(fieldsOf(schema)), "its two copies of the schema differ");
      end = schema.end;
    }
    for (Frame frame : all) {
      require(frame.start == end, "its footer and its batches disagree");
      end = frame.end;
    }
    require(end <= footerStart && footerStart - end <= 64, "its footer and its batches disagree");
    return new IpcFile(fields, batches.stream().map(IpcFile::batchOf).toList());
  }

  private static List<Frame> framesOf(MemorySegment file, int count, IntFunction<Block> blocks) {
    List<Frame> frames = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Block block = blocks.apply(i);
      Frame frame = frameAt(file, block.offset());
      require(
          frame.end == block.offset() + block.metaDataLength() + block.bodyLength(),
          "its footer and its batches disagree");
      frames.add(frame);
    }
    return frames;
  }

  private static Frame frameAt(MemorySegment file, long start) {
    // Before Arrow 0.15 a message began with its length.
    long at = intAt(file, start) == CONTINUATION ? start + 8 : start + 4;
    int length = intAt(file, at - 4);
    Message message = Message.getRootAsMessage(file.asSlice(at, length).asByteBuffer());
    MemorySegment body = file.asSlice(at + length, message.bodyLength());
    return new Frame(start, message, body, at + length + body.byteSize());
  }

  private static Batch batchOf(Frame frame) {
    require(frame.message.headerType() == MessageHeader.RecordBatch, "a message is out of place");
    return new Batch((RecordBatch) frame.message.header(new RecordBatch()), frame.body);
  }

  private static List<Field> fieldsOf(Frame frame) {
    require(frame.message.headerType() == MessageHeader.Schema, "it starts with no schema");
    return fieldsOf((Schema) frame.message.header(new Schema()));
  }

  private static List<Field> fieldsOf(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw new BadFile("it is big-endian");
    }
    long room = schema.getByteBuffer().capacity();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      room = roomAfter(schema.fields(i), 0, room);
    }
    return IntStream.range(0, schema.fieldsLength())
        .mapToObj(i -> Field.convertField(schema.fields(i)))
        .toList();
  }

  /** Refuses cycles, and more fields than the bytes can hold, before Arrow's parser meets them. */
  private static long roomAfter(org.apache.arrow.flatbuf.Field field, int depth, long room) {
    require(depth < DEEPEST_NESTING && room > 0, "its schema has no end");
    require(
        field.typeType() != Type.Union || ((Union) field.type(new Union())).typeIdsLength() <= 128,
        "a union has too many members");
    long left = room - Integer.BYTES;
    for (int i = 0; i < field.childrenLength(); i++) {
      left = roomAfter(field.children(i), depth + 1, left);
    }
    return left;
  }

  static void require(boolean holds, String fault) {
    if (!holds) {
      throw new BadFile("it is damaged: " + fault);
    }
  }

  private static int intAt(MemorySegment file, long at) {
    return file.get(JAVA_INT_UNALIGNED, at);
  }

  private static boolean hasText(MemorySegment file, long at, String text) {
    return at + text.length() <= file.byteSize()
        && new String(file.asSlice(at, text.length()).toArray(JAVA_BYTE), US_ASCII).equals(text);
  }
}
