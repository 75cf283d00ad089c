package dev.tartan.io.internal.hdf5;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.codec.Blosc;
import dev.tartan.io.internal.codec.Checksums;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.io.internal.codec.Compressor;
import dev.tartan.io.internal.codec.Shuffle;
import io.jhdf.filter.FilterManager;
import io.jhdf.object.message.FilterPipelineMessage;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** HDF5's filters as codecs. */
final class Filters {
  private static final int DEFLATE = 1;
  private static final int SHUFFLE = 2;
  private static final int FLETCHER = 3;
  private static final int LZF = 32000;
  private static final int BLOSC = 32001;
  private static final int LZ4 = 32004;
  private static final int BITSHUFFLE = 32008;
  private static final int ZSTD = 32015;
  private static final Map<Integer, String> NAMES =
      Map.of(4, "szip", 5, "n-bit", 6, "scale-offset");

  private Filters() {}

  /** Returns a dataset's filters in the order in which they were applied. */
  static List<Codec> of(Hdf5Object dataset) {
    return dataset.find(Hdf5Object.FILTERS).stream()
        .flatMap(message -> new FilterPipelineMessage(message, new BitSet()).getFilters().stream())
        .map(Filters::codec)
        .toList();
  }

  private static Codec codec(FilterInfo filter) {
    return switch (filter.getId()) {
      case DEFLATE -> Compressor.ZLIB;
      case SHUFFLE -> new Shuffle(filter.getData()[0]);
      case FLETCHER -> Checksums.FLETCHER_32;
      case BLOSC -> Blosc::decode;
      case ZSTD -> Compressor.ZSTD;
      case LZF, LZ4, BITSHUFFLE -> (encoded, room) -> throughJhdf(filter, encoded, room);
      default ->
          throw new BadFile(
              "it needs the filter %s (%d), which is not read; rewrite it with h5repack -f GZIP=4"
                  .formatted(
                      BadFile.quote(NAMES.getOrDefault(filter.getId(), filter.getName())),
                      filter.getId()));
    };
  }

  /** jHDF allocates the size that the data claims, so that is tested first. */
  private static MemorySegment throughJhdf(
      FilterInfo filter, MemorySegment encoded, MemorySegment room) {
    byte[] stored = encoded.toArray(JAVA_BYTE);
    if (filter.getId() == LZF) {
      Codec.within(room, filter.getData()[2]);
    } else if (filter.getId() == LZ4 || filter.getData()[4] != 0) {
      Codec.within(room, ByteBuffer.wrap(stored).getLong());
    }
    return MemorySegment.ofArray(FilterManager.getPipeline(List.of(filter)).decode(stored));
  }
}
