package dev.tartan.io.internal.zarr;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Settings;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.codec.Blosc;
import dev.tartan.io.internal.codec.Checksums;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.io.internal.codec.Compressor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The metadata that Tartan writes, as the caller's options shape it. */
public record Metadata(int version, Compression compression, Settings settings) {
  private static final long CHUNK_BYTES = 1 << 22;
  private static final int LEVEL = 3;

  /** The ways in which chunks are written. */
  public enum Compression {
    ZSTD,
    BLOSC,
    GZIP,
    NONE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Metadata of(int version, Settings settings) {
    if (version == 2 && settings.has(Option.SHARDS)) {
      throw new BadFile("Zarr 2 has no shards");
    }
    return new Metadata(version, settings.get(Option.CODEC).orElse(Compression.ZSTD), settings);
  }

  /** Returns a chunk as the metadata says that it is stored, in memory of the current scope. */
  MemorySegment encode(MemorySegment plain, int elementBytes) throws IOException {
    if (compression == Compression.NONE) {
      return plain;
    }
    MemorySegment room = Codec.scratch(Compressor.roomFor(plain.byteSize()));
    MemorySegment packed =
        compression == Compression.BLOSC
            ? Blosc.encode(plain, elementBytes, room)
            : (compression == Compression.GZIP ? Compressor.GZIP : Compressor.ZSTD)
                .encode(plain, room);
    return version == 2 ? packed : Checksums.CRC_32C.append(room, packed.byteSize());
  }

  Node group(Path directory) {
    JsonObject fields =
        version == 2
            ? Json.object("zarr_format", 2)
            : Json.object("zarr_format", 3, "node_type", "group", "attributes", Json.object());
    return new Node(directory, version, false, new Json(fields));
  }

  Node array(Path directory, Tensor tensor) {
    JsonElement fill = FillValue.of(SparseTensors.fill(tensor).toArray().reshape());
    Optional<long[]> shards = stated(Option.SHARDS, tensor);
    long[] chunks = stated(Option.CHUNKS, tensor).orElseGet(() -> defaultChunks(shards, tensor));
    JsonObject fields =
        version == 2 ? version2(tensor, chunks, fill) : version3(tensor, chunks, shards, fill);
    return new Node(directory, version, true, new Json(fields));
  }

  private JsonObject version2(Tensor tensor, long[] chunks, JsonElement fill) {
    JsonObject compressor = settingsOf(tensor.dtype());
    compressor.addProperty("id", compression.toString());
    return Json.object(
        "zarr_format",
        2,
        "shape",
        tensor.shape(),
        "chunks",
        chunks,
        "dtype",
        ElementType.of(tensor.dtype()).descr(),
        "fill_value",
        fill,
        "order",
        "C",
        "filters",
        JsonNull.INSTANCE,
        "compressor",
        compression == Compression.NONE ? JsonNull.INSTANCE : compressor);
  }

  private JsonObject version3(
      Tensor tensor, long[] chunks, Optional<long[]> shards, JsonElement fill) {
    JsonObject bytes = named("bytes", Json.object("endian", "little"));
    JsonObject checksum = Json.object("name", "crc32c");
    List<JsonObject> codecs =
        compression == Compression.NONE
            ? List.of(bytes)
            : List.of(bytes, named(compression.toString(), settingsOf(tensor.dtype())), checksum);
    JsonObject sharding =
        Json.object(
            "chunk_shape",
            chunks,
            "codecs",
            codecs,
            "index_codecs",
            List.of(bytes, checksum),
            "index_location",
            "end");
    return Json.object(
        "zarr_format", 3,
        "node_type", "array",
        "shape", tensor.shape(),
        "data_type", tensor.dtype().numpyName(),
        "chunk_grid", named("regular", Json.object("chunk_shape", shards.orElse(chunks))),
        "chunk_key_encoding", named("default", Json.object("separator", "/")),
        "fill_value", fill,
        "codecs", shards.isPresent() ? List.of(named(Encoding.SHARDING, sharding)) : codecs,
        "attributes", Json.object());
  }

  private JsonObject settingsOf(DType dtype) {
    JsonObject fields =
        switch (compression) {
          case BLOSC ->
              Json.object(
                  "cname",
                  "lz4",
                  "clevel",
                  5,
                  "shuffle",
                  version == 2 ? 1 : "shuffle",
                  "blocksize",
                  0);
          case GZIP -> Json.object("level", 6);
          case ZSTD, NONE -> Json.object("level", LEVEL);
        };
    if (version == 3 && compression == Compression.BLOSC) {
      fields.addProperty("typesize", dtype.byteSize());
    } else if (version == 3 && compression == Compression.ZSTD) {
      fields.addProperty("checksum", false);
    }
    return fields;
  }

  private static JsonObject named(String name, JsonObject configuration) {
    return Json.object("name", name, "configuration", configuration);
  }

  private Optional<long[]> stated(Option<List<Long>> option, Tensor tensor) {
    Optional<long[]> shape =
        settings.get(option).map(list -> list.stream().mapToLong(Long::longValue).toArray());
    if (shape.isPresent() && shape.get().length != tensor.ndim()) {
      throw new BadFile(
          "%s has %d axes, and the tensor %d".formatted(option, shape.get().length, tensor.ndim()));
    }
    return shape;
  }

  /** Keeps the last axes whole, so that a chunk is one piece of a row-major shard. */
  private static long[] defaultChunks(Optional<long[]> shards, Tensor tensor) {
    long[] within = shards.orElse(tensor.shape());
    long[] chunks = new long[within.length];
    long budget = CHUNK_BYTES / tensor.dtype().byteSize();
    for (int axis = within.length - 1; axis >= 0; axis--) {
      long extent = Math.max(1, within[axis]);
      chunks[axis] = Math.ceilDiv(extent, Math.ceilDiv(extent, budget));
      while (shards.isPresent() && extent % chunks[axis] != 0) {
        chunks[axis]--;
      }
      budget = Math.max(1, budget / chunks[axis]);
    }
    return chunks;
  }
}
