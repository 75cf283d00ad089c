package dev.tartan.io.internal.zarr;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.codec.Checksums;
import dev.tartan.io.internal.codec.Codec;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;

/** The table in a shard's file that gives the position and length of each chunk. */
record ShardIndex(Encoding encoding, boolean isAtEnd) {
  static final long MISSING = -1;
  static final int ENTRY_BYTES = 2 * Long.BYTES;

  static ShardIndex of(Json sharding) {
    Encoding encoding =
        Encoding.ofVersion3(sharding.objects("index_codecs"), ElementType.of(DType.INT64), 0);
    String location = sharding.text("index_location", "end");
    if (!location.matches("start|end")) {
      throw Json.invalid("index_location");
    }
    if (encoding.steps().stream().anyMatch(step -> !(step instanceof Checksums))) {
      throw Json.invalid("index_codecs");
    }
    return new ShardIndex(encoding, location.equals("end"));
  }

  /** Returns the position and length of each of a file's chunks, in turn. */
  long[] read(FileChannel file, long chunks) throws IOException {
    long checksums = (long) Checksums.BYTES * encoding.steps().size();
    if (chunks > Math.floorDiv(Math.min(file.size(), Codec.LARGEST) - checksums, ENTRY_BYTES)) {
      throw new BadFile("it is cut off: it is too short for the index of its chunks");
    }
    long bytes = chunks * ENTRY_BYTES;
    long stored = bytes + checksums;
    try (MemoryScope _ = MemoryScope.open()) {
      MemorySegment table = Codec.scratch(bytes);
      Codec.readAll(
          encoding.steps(), ByteSource.of(file), isAtEnd ? file.size() - stored : 0, stored, table);
      return table.toArray(JAVA_LONG_UNALIGNED.withOrder(encoding.type().order()));
    }
  }
}
