package dev.tartan.io.internal.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.io.internal.codec.Compressor;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the pages of one column of one row group lie.
 *
 * @param entries how many values and nulls the data pages hold
 */
record Pages(
    Path file,
    Field field,
    List<Codec> codecs,
    @Nullable Page dictionary,
    List<Page> data,
    long entries) {
  private static final int USUAL_HEADER_BYTES = 512;
  private static final int LONGEST_HEADER_BYTES = 1 << 20;

  /** A page, whose first entry has the number {@code first} in its row group. */
  record Page(PageHeader header, long position, long first, int entries) {}

  /** Reads the headers, and refuses what they claim beyond the file or each other. */
  static Pages scan(Path file, RowGroup group, Field field) throws IOException {
    ColumnMetaData column = group.columns().get(field.index()).metaData();
    require(column.type() == field.leaf().type());
    List<Page> data = new ArrayList<>();
    Page dictionary = null;
    long entries = 0;
    try (FileChannel channel = FileChannel.open(file)) {
      long at = group.columns().get(field.index()).chunkStartOffset();
      long end = channel.size();
      while (entries < column.numValues()) {
        Page page = pageAt(ByteSource.of(channel), at, end, entries);
        PageHeader header = page.header;
        long most = 2L * page.entries * (field.valueBytes() + 2) + (1 << 16);
        require(
            page.entries >= 0
                && header.uncompressedPageSize() >= 0
                && header.uncompressedPageSize() <= most);
        require(
            header.compressedPageSize() >= 0 && header.compressedPageSize() <= end - page.position);
        if (header.type() == PageHeader.PageType.DICTIONARY_PAGE) {
          dictionary = page;
        } else if (page.entries > 0) {
          data.add(page);
          entries += page.entries;
        }
        at = page.position + header.compressedPageSize();
      }
    }
    require(
        entries == column.numValues()
            && (field.isList() ? entries >= group.numRows() : entries == group.numRows()));
    return new Pages(file, field, codecs(column), dictionary, data, entries);
  }

  private static Page pageAt(ByteSource source, long at, long end, long first) throws IOException {
    require(at >= 0 && at < end);
    for (long room = USUAL_HEADER_BYTES; ; room *= 8) {
      try {
        Thrift in = new Thrift(source.bytes(at, Math.min(room, end - at)));
        PageHeader header = PageHeaderReader.read(in);
        int entries =
            switch (header.type()) {
              case DATA_PAGE -> header.dataPageHeader().numValues();
              case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
              case DICTIONARY_PAGE -> header.dictionaryPageHeader().numValues();
              case INDEX_PAGE -> 0;
            };
        return new Page(header, at + in.getBytesRead(), first, entries);
      } catch (EOFException _) {
        require(room < Math.min(LONGEST_HEADER_BYTES, end - at));
      }
    }
  }

  private static List<Codec> codecs(ColumnMetaData column) {
    return switch (column.codec()) {
      case UNCOMPRESSED -> List.of();
      case SNAPPY -> List.of(Compressor.SNAPPY);
      case GZIP -> List.of(Compressor.GZIP);
      case ZSTD -> List.of(Compressor.ZSTD);
      case LZ4_RAW -> List.of(Compressor.LZ4);
      case LZO, BROTLI, LZ4 ->
          throw new BadFile(
              "it is compressed with %s; those read are SNAPPY, ZSTD, GZIP and LZ4_RAW"
                  .formatted(column.codec()));
    };
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new BadFile(
          "it is cut off or damaged: its footer, pages and values do not fit together");
    }
  }
}
