package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.take;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsigned;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsignedByte;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.io.internal.BadFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The header of a group, dataset or named type. Its messages stay encoded until they are asked for,
 * so one that is not understood stops nothing else; jHDF's own headers decode them all at once.
 */
public final class Hdf5Object {
  static final int SPACE = 1;
  static final int LINK_INFO = 2;
  static final int TYPE = 3;
  static final int OLD_FILL = 4;
  static final int FILL = 5;
  static final int LINK = 6;
  static final int EXTERNAL_FILES = 7;
  static final int LAYOUT = 8;
  static final int FILTERS = 11;
  static final int ATTRIBUTE = 12;
  static final int COMMENT = 13;
  static final int SYMBOL_TABLE = 17;
  static final int ATTRIBUTE_INFO = 21;

  private static final int CONTINUATION = 16;
  private static final int SHARED = 2;
  private static final int ORDER_TRACKED = 4;
  private static final int LIMITS_STORED = 16;
  private static final int TIMES_STORED = 32;
  private static final int OLD_PREFIX_BYTES = 16;

  private final Hdf5File file;
  private final long address;
  private final Map<Integer, List<Message>> messages = new HashMap<>();
  private final Set<Long> blocks = new HashSet<>();

  private record Message(boolean isShared, ByteBuffer bytes) {}

  Hdf5Object(Hdf5File file, long address) {
    this.file = file;
    this.address = address;
    ByteBuffer start = file.read(address, 6);
    if (start.get(0) == 1) {
      long length = unsigned(file.read(address + 8, Integer.BYTES), Integer.BYTES);
      readBlock(file.read(address + OLD_PREFIX_BYTES, length), true, 0);
    } else if (US_ASCII.decode(take(start, 4)).toString().equals("OHDR")) {
      int flags = start.get(5);
      int prefix =
          6 + ((flags & TIMES_STORED) != 0 ? 16 : 0) + ((flags & LIMITS_STORED) != 0 ? 4 : 0);
      int width = 1 << (flags & 3);
      long length = unsigned(file.read(address + prefix, width), width);
      readBlock(
          file.checked(address, prefix + width + length).position(prefix + width), false, flags);
    } else {
      throw Hdf5File.damaged("no object starts at the address " + address);
    }
  }

  private void readBlock(ByteBuffer block, boolean isOld, int flags) {
    int padding = isOld ? 3 : (flags & ORDER_TRACKED) != 0 ? 2 : 0;
    int typeBytes = isOld ? 2 : 1;
    while (block.remaining() >= typeBytes + 3 + padding) {
      int type = (int) unsigned(block, typeBytes);
      long size = unsigned(block, 2);
      boolean isShared = (block.get() & SHARED) != 0;
      take(block, padding);
      ByteBuffer bytes = take(block, size);
      if (type != CONTINUATION) {
        messages.computeIfAbsent(type, _ -> new ArrayList<>()).add(new Message(isShared, bytes));
        continue;
      }
      long next = file.address(bytes);
      long length = file.length(bytes);
      if (!blocks.add(next)) {
        throw Hdf5File.damaged("a header continues in itself");
      }
      readBlock(
          isOld ? file.read(next, length) : file.checked(next, length - Integer.BYTES).position(4),
          isOld,
          flags);
    }
  }

  Hdf5File file() {
    return file;
  }

  long address() {
    return address;
  }

  boolean has(int type) {
    return messages.containsKey(type);
  }

  public boolean isGroup() {
    return has(SYMBOL_TABLE) || has(LINK_INFO);
  }

  boolean isDataset() {
    return has(LAYOUT);
  }

  /** Returns the messages of a type, each at its start. */
  Stream<ByteBuffer> all(int type) {
    return messages.getOrDefault(type, List.of()).stream()
        .map(
            message -> {
              ByteBuffer bytes = message.bytes.slice().order(LITTLE_ENDIAN);
              return message.isShared ? shared(bytes, type) : bytes;
            });
  }

  Optional<ByteBuffer> find(int type) {
    return all(type).findFirst();
  }

  ByteBuffer get(int type) {
    return find(type).orElseThrow(() -> Hdf5File.damaged("a header lacks its message " + type));
  }

  /** Follows a reference to the object that holds a message, such as a named type. */
  ByteBuffer shared(ByteBuffer reference, int type) {
    int version = unsignedByte(reference);
    boolean inHeap = unsignedByte(reference) == 1 && version == 3;
    if (inHeap) {
      throw new BadFile(
          "it uses a heap of shared messages, which is not read; copy it with h5repack");
    }
    take(reference, version == 1 ? 6 + file.getSizeOfLengths() : 0);
    return new Hdf5Object(file, file.address(reference)).get(type);
  }
}
