package dev.tartan.io.internal.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.io.internal.codec.Delta;
import dev.tartan.io.internal.codec.Shuffle;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Decodes pages of one column, into memory of the current scope. One thread uses it. */
final class PageReader implements Closeable {
  private static final ValueLayout.OfInt LENGTH = JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);

  private final Pages pages;
  private final Field field;
  private final FileChannel channel;
  private @Nullable Strided dictionary;

  /** A page after decompression. Levels that cannot differ take no bytes. */
  record Content(
      int entries,
      MemorySegment repetitions,
      MemorySegment definitions,
      Encoding encoding,
      MemorySegment values) {}

  PageReader(Pages pages) throws IOException {
    this.pages = pages;
    field = pages.field();
    channel = FileChannel.open(pages.file());
  }

  Content read(Pages.Page page) throws IOException {
    PageHeader header = page.header();
    MemorySegment stored = stored(page);
    if (header.type() == PageHeader.PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 fields = header.dataPageHeaderV2();
      MemorySegment repetitions = Codec.within(stored, fields.repetitionLevelsByteLength());
      MemorySegment definitions =
          Codec.within(stored.asSlice(repetitions.byteSize()), fields.definitionLevelsByteLength());
      long levels = repetitions.byteSize() + definitions.byteSize();
      MemorySegment values = stored.asSlice(levels);
      if (fields.isCompressed() && values.byteSize() > 0) {
        values = expanded(values, header.uncompressedPageSize() - levels);
      }
      return new Content(page.entries(), repetitions, definitions, fields.encoding(), values);
    }
    MemorySegment all = expanded(stored, header.uncompressedPageSize());
    MemorySegment repetitions =
        levels(all, field.isList(), header.dataPageHeader().repetitionLevelEncoding());
    MemorySegment rest = all.asSlice(field.isList() ? Integer.BYTES + repetitions.byteSize() : 0);
    MemorySegment definitions =
        levels(rest, field.present() > 0, header.dataPageHeader().definitionLevelEncoding());
    rest = rest.asSlice(field.present() > 0 ? Integer.BYTES + definitions.byteSize() : 0);
    return new Content(
        page.entries(), repetitions, definitions, header.dataPageHeader().encoding(), rest);
  }

  /**
   * Returns the page's {@code count} values, as elements of the field's decoded type. Those that
   * have to be put together go to {@code room}, if there is one.
   */
  MemorySegment values(Content page, int count, Optional<MemorySegment> room) throws IOException {
    int size = field.valueBytes();
    long bytes = (long) count * size;
    MemorySegment data = page.values;
    boolean isBoolean = field.leaf().type() == PhysicalType.BOOLEAN;
    MemorySegment plain =
        count == 0
            ? data.asSlice(0, 0)
            : switch (page.encoding) {
              case PLAIN -> isBoolean ? bits(data, count) : exactly(data, bytes);
              case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
                MemorySegment gathered =
                    room.filter(_ -> !field.isDecimal()).orElseGet(() -> Codec.scratch(bytes));
                new Hybrid(data.asSlice(1), data.get(JAVA_BYTE, 0))
                    .gather(dictionary(), size, gathered);
                yield gathered;
              }
              case RLE -> {
                Pages.require(isBoolean);
                yield MemorySegment.ofArray(
                    new Hybrid(levels(data, true, Encoding.RLE), 1).bytes(count));
              }
              case BYTE_STREAM_SPLIT ->
                  new Shuffle(size).decode(exactly(data, bytes), Codec.scratch(bytes));
              case DELTA_BINARY_PACKED -> deltas(data, count);
              default -> throw unread(page.encoding);
            };
    return field.isDecimal() ? decimals(plain, count) : plain;
  }

  private MemorySegment stored(Pages.Page page) throws IOException {
    MemorySegment stored = Codec.scratch(page.header().compressedPageSize());
    ByteSource.of(channel).read(page.position(), stored);
    Integer stated = page.header().crc();
    if (stated != null) {
      CRC32 checksum = new CRC32();
      checksum.update(stored.asByteBuffer());
      if ((int) checksum.getValue() != stated) {
        throw Codec.damaged("has a wrong checksum");
      }
    }
    return stored;
  }

  private MemorySegment expanded(MemorySegment stored, long size) throws IOException {
    if (pages.codecs().isEmpty()) {
      return exactly(stored, size);
    }
    Pages.require(size >= 0);
    MemorySegment plain = Codec.scratch(size);
    Codec.decodeAll(pages.codecs(), stored, plain);
    return plain;
  }

  private MemorySegment dictionary() throws IOException {
    if (dictionary == null) {
      Pages.Page page = pages.dictionary();
      if (page == null) {
        throw Codec.damaged("lacks its dictionary");
      }
      MemorySegment entries =
          exactly(
              expanded(stored(page), page.header().uncompressedPageSize()),
              (long) page.entries() * field.valueBytes());
      // It serves the later pages too, whose scopes have not begun.
      dictionary = MemoryScope.detach(Strided.empty(DType.UINT8, entries.byteSize()));
      dictionary.segment().copyFrom(entries);
    }
    return dictionary.segment();
  }

  private static MemorySegment levels(MemorySegment data, boolean arePresent, Encoding encoding) {
    if (arePresent && encoding != Encoding.RLE) {
      throw unread(encoding);
    }
    return arePresent
        ? Codec.within(data.asSlice(Integer.BYTES), data.get(LENGTH, 0))
        : data.asSlice(0, 0);
  }

  private static MemorySegment bits(MemorySegment data, int count) {
    Pages.require(count <= data.byteSize() * Byte.SIZE);
    MemorySegment bytes = Codec.scratch(count);
    for (int i = 0; i < count; i++) {
      bytes.set(JAVA_BYTE, i, (byte) ((data.get(JAVA_BYTE, i >> 3) >> (i & 7)) & 1));
    }
    return bytes;
  }

  private MemorySegment deltas(MemorySegment data, int count) throws IOException {
    Pages.require(
        field.leaf().type() == PhysicalType.INT32 || field.leaf().type() == PhysicalType.INT64);
    Thrift header = new Thrift(data.asByteBuffer());
    long blockLength = header.readVarint();
    long miniblocks = header.readVarint();
    Pages.require(
        blockLength <= 1 << 20
            && miniblocks > 0
            && miniblocks <= blockLength
            && header.readVarint() == count);
    DeltaBinaryPackedDecoder in = new DeltaBinaryPackedDecoder(data.toArray(JAVA_BYTE), 0);
    MemorySegment values = Codec.scratch((long) count * field.valueBytes());
    ByteBuffer out = values.asByteBuffer().order(LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      Delta.putInteger(out, in.readLong(), field.valueBytes());
    }
    return values;
  }

  private MemorySegment decimals(MemorySegment unscaled, int count) {
    ByteBuffer in = unscaled.asByteBuffer().order(LITTLE_ENDIAN);
    MemorySegment values = Codec.scratch((long) count * Double.BYTES);
    byte[] digits = new byte[field.valueBytes()];
    Pages.require(field.scale() >= 0 && field.scale() < 100);
    for (int i = 0; i < count; i++) {
      BigDecimal value =
          switch (field.leaf().type()) {
            case INT32 -> BigDecimal.valueOf(in.getInt(), field.scale());
            case INT64 -> BigDecimal.valueOf(in.getLong(), field.scale());
            default -> {
              in.get(digits);
              yield new BigDecimal(new BigInteger(digits), field.scale());
            }
          };
      values.setAtIndex(JAVA_DOUBLE, i, value.doubleValue());
    }
    return values;
  }

  /** Some writers pad a page with a few bytes. */
  private static MemorySegment exactly(MemorySegment data, long bytes) {
    Pages.require(data.byteSize() >= bytes && data.byteSize() - bytes <= Long.BYTES);
    return data.asSlice(0, bytes);
  }

  private static BadFile unread(Encoding encoding) {
    return new BadFile("it is damaged, or uses the encoding " + encoding + ", which is not read");
  }

  @Override
  public void close() throws IOException {
    if (dictionary != null) {
      dictionary.release();
    }
    channel.close();
  }
}
