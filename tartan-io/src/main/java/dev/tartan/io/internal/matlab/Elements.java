package dev.tartan.io.internal.matlab;

import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.io.internal.binary.StreamSource;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Reads through the tagged elements of one variable of version 5, inflating them if need be. */
final class Elements implements Closeable {
  static final int MATRIX = 14;
  static final int COMPRESSED = 15;
  static final int TAG_BYTES = 8;

  private static final int LONGEST_DESCRIPTION = 1 << 24;

  private final Stored stored;
  private final FileChannel channel;
  private final @Nullable InputStream inflated;
  private final ByteSource source;
  private long position;

  /** Where a variable lies in a file. Positions in it count from its own tag, once inflated. */
  record Stored(Path file, ByteOrder order, long start, long length, boolean isCompressed) {
    Elements openAt(long position) throws IOException {
      return new Elements(this, position);
    }
  }

  /** An element, whose data starts at {@code position}. */
  record Tag(int code, long position, long bytes) {
    long end() {
      return (position + bytes + 7) & ~7;
    }
  }

  private Elements(Stored stored, long position) throws IOException {
    this.stored = stored;
    this.position = position;
    channel = FileChannel.open(stored.file);
    if (stored.isCompressed) {
      InputStream raw = Channels.newInputStream(channel.position(stored.start));
      inflated =
          new BufferedInputStream(
              new InflaterInputStream(new BufferedInputStream(raw, 1 << 16)), 1 << 16);
      source = new StreamSource(inflated, 0);
    } else {
      inflated = null;
      source = (from, into) -> ByteSource.of(channel).read(stored.start + from, into);
    }
  }

  /** Passes the next tag; its data may be read before the tag after it. */
  Tag next() throws IOException {
    int word = words(position, Integer.BYTES).getInt();
    // Up to four bytes fit into their own tag.
    Tag tag =
        word >>> Short.SIZE != 0
            ? new Tag(word & 0xFFFF, position + Integer.BYTES, word >>> Short.SIZE)
            : new Tag(
                word,
                position + TAG_BYTES,
                Integer.toUnsignedLong(words(position + Integer.BYTES, Integer.BYTES).getInt()));
    long most = stored.length * (stored.isCompressed ? StreamSource.BEST_DEFLATE_RATIO : 1);
    require(tag.position + tag.bytes <= most && word >>> Short.SIZE <= Integer.BYTES);
    position = tag.end();
    return tag;
  }

  /** Goes on at a later position, such as inside the element whose tag was just passed. */
  void moveTo(long later) {
    position = later;
  }

  long position() {
    return position;
  }

  /** Returns the data of the next element, which describes an array. */
  ByteBuffer description() throws IOException {
    Tag tag = next();
    require(tag.bytes <= LONGEST_DESCRIPTION);
    return words(tag.position, tag.bytes);
  }

  /** Returns the numbers of an element as a list. */
  StoredArray numbers(Tag tag) {
    Optional<MatlabClass> found = MatlabClass.find(candidate -> candidate.dataCode == tag.code);
    require(found.isPresent());
    ElementType type = found.orElseThrow().type(stored.order);
    require(tag.bytes % type.size() == 0);
    return new StoredArray(type, new long[] {tag.bytes / type.size()}, false, tag.position);
  }

  /** Returns the numbers of an element in a shape that they must fill. */
  StoredArray numbers(Tag tag, long[] shape) {
    StoredArray array = new StoredArray(numbers(tag).type(), shape, true, tag.position);
    require(array.byteSize() == tag.bytes);
    return array;
  }

  Strided read(StoredArray array, Part part) {
    return ArrayReader.shard(source, array, part);
  }

  /** Inflates to the end, where the checksum is. */
  void verify() throws IOException {
    if (inflated != null) {
      inflated.transferTo(OutputStream.nullOutputStream());
    }
  }

  private ByteBuffer words(long from, long bytes) throws IOException {
    return source.bytes(from, bytes).order(stored.order);
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new BadFile("it is cut off or damaged: the sizes of a variable's parts do not add up");
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (inflated != null) {
        inflated.close();
      }
    }
  }
}
