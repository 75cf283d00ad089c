package dev.tartan.io.internal.zarr;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.codec.Blosc;
import dev.tartan.io.internal.codec.Checksums;
import dev.tartan.io.internal.codec.Codec;
import dev.tartan.io.internal.codec.Compressor;
import dev.tartan.io.internal.codec.Delta;
import dev.tartan.io.internal.codec.Shuffle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * How the elements of a chunk become bytes.
 *
 * @param storedAxes the array's axes as a chunk stores them, the slowest first
 * @param steps the codecs, in the order in which they are undone
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Encoding(ElementType type, int[] storedAxes, List<Codec> steps) {
  static final String SHARDING = "sharding_indexed";

  static Encoding ofVersion2(Json array, int axes) {
    if (array.get("dtype").isJsonArray()) {
      throw new BadFile("it holds records (a structured type), not numbers");
    }
    ElementType type = ElementType.ofDescr(array.text("dtype"));
    List<Codec> steps = new ArrayList<>();
    for (Json filter : array.has("filters") ? array.objects("filters") : List.<Json>of()) {
      steps.add(codec(filter.text("id"), filter, type));
    }
    if (array.has("compressor")) {
      steps.add(codec(array.inner("compressor").text("id"), array.inner("compressor"), type));
    }
    if (!array.text("order").matches("[CF]")) {
      throw Json.invalid("order");
    }
    boolean isFortran = array.text("order").equals("F");
    int[] order =
        IntStream.range(0, axes).map(axis -> isFortran ? axes - 1 - axis : axis).toArray();
    return new Encoding(type, order, steps.reversed());
  }

  static Encoding ofVersion3(List<Json> codecs, ElementType element, int axes) {
    int[] order = IntStream.range(0, axes).toArray();
    List<Codec> steps = new ArrayList<>();
    ElementType type = null;
    for (Json codec : codecs) {
      Json settings = codec.inner("configuration");
      switch (codec.text("name")) {
        case "transpose" -> order = transposed(order, settings.sizes("order"));
        case "bytes" ->
            type = new ElementType(element.kind(), element.size(), byteOrder(settings, element));
        case SHARDING ->
            throw new BadFile(
                "its shards are nested, transposed or compressed whole, which is not read");
        default ->
            steps.add(
                codec(codec.text("name").replaceFirst("^numcodecs\\.", ""), settings, element));
      }
    }
    if (type == null) {
      throw Json.invalid("codecs");
    }
    return new Encoding(type, order, steps.reversed());
  }

  private static ByteOrder byteOrder(Json settings, ElementType element) {
    return switch (element.size() == 1 ? "little" : settings.text("endian")) {
      case "little" -> LITTLE_ENDIAN;
      case "big" -> BIG_ENDIAN;
      default -> throw Json.invalid("endian");
    };
  }

  private static int[] transposed(int[] order, long[] by) {
    if (!Arrays.equals(
        Arrays.stream(by).sorted().toArray(), LongStream.range(0, order.length).toArray())) {
      throw Json.invalid("order");
    }
    return Arrays.stream(by).mapToInt(axis -> order[(int) axis]).toArray();
  }

  private static Codec codec(String name, Json settings, ElementType type) {
    return switch (name) {
      case "blosc" -> Blosc::decode;
      case "zstd" -> Compressor.ZSTD;
      case "gzip" -> Compressor.GZIP;
      case "zlib" -> Compressor.ZLIB;
      // Its first four bytes repeat the size.
      case "lz4" -> (encoded, room) -> Compressor.LZ4.decode(encoded.asSlice(Integer.BYTES), room);
      case "shuffle" ->
          new Shuffle(
              settings.has("elementsize")
                  ? Math.toIntExact(settings.size("elementsize"))
                  : Float.BYTES);
      case "fletcher32" -> Checksums.FLETCHER_32;
      case "crc32c" -> Checksums.CRC_32C;
      // Rounding needs no undoing.
      case "bitround" -> (encoded, _) -> encoded;
      case "delta" -> delta(settings, type);
      default ->
          throw new BadFile("it needs the codec " + BadFile.quote(name) + ", which is not read");
    };
  }

  private static Codec delta(Json settings, ElementType type) {
    String dtype = settings.text("dtype");
    ElementType stated = ElementType.ofDescr(dtype);
    if (!settings.text("astype", dtype).equals(dtype)
        || stated.size() != type.size()
        || "iu".indexOf(stated.kind()) < 0) {
      throw new BadFile("it needs the codec 'delta' for floats or with a cast, which is not read");
    }
    return new Delta(stated.size(), stated.order());
  }
}
