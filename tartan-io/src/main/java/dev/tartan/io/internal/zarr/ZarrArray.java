package dev.tartan.io.internal.zarr;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.stream.Collectors.joining;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.ChunkedShard;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an array's metadata says about its files.
 *
 * @param fileShape the elements that one file holds: a chunk, or a shard of chunks
 * @param index how a shard lists its chunks, or null if each file is one chunk
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ZarrArray(
    Path directory,
    long[] shape,
    long[] fileShape,
    long[] chunkShape,
    Encoding encoding,
    MemorySegment fill,
    Keys keys,
    @Nullable ShardIndex index) {
  private static final Pattern TYPE_NAME =
      Pattern.compile("(int|uint|float|complex|bfloat)(\\d{1,3})");

  /** How the position of a file in the grid is spelled. */
  record Keys(boolean hasPrefix, String separator) {
    Keys {
      if (!separator.matches("[./]")) {
        throw Json.invalid("separator");
      }
    }

    String of(long[] position) {
      String key = Arrays.stream(position).mapToObj(Long::toString).collect(joining(separator));
      return position.length == 0
          ? (hasPrefix ? "c" : "0")
          : hasPrefix ? "c" + separator + key : key;
    }
  }

  ZarrArray {
    StoredArray.requirePlausible(shape, encoding.type());
    StoredArray.requirePlausible(fileShape, encoding.type());
    ChunkedShard.requirePlausible(chunkShape, shape.length, encoding.type());
    if (fileShape.length != shape.length
        || IntStream.range(0, shape.length)
            .anyMatch(axis -> fileShape[axis] == 0 || fileShape[axis] % chunkShape[axis] != 0)) {
      throw new BadFile(
          "shards of shape %s cannot be cut into chunks of shape %s"
              .formatted(Axes.format(fileShape), Axes.format(chunkShape)));
    }
  }

  static ZarrArray of(Node node) {
    return node.version() == 2 ? ofVersion2(node) : ofVersion3(node);
  }

  private static ZarrArray ofVersion2(Node node) {
    Json array = node.metadata();
    requireOnly(
        array,
        "zarr_format shape chunks dtype compressor fill_value order filters",
        "dimension_separator");
    long[] shape = array.sizes("shape");
    long[] chunks = array.sizes("chunks");
    Encoding encoding = Encoding.ofVersion2(array, shape.length);
    MemorySegment fill = FillValue.parse(array.get("fill_value"), encoding.type());
    Keys keys = new Keys(false, array.text("dimension_separator", "."));
    return new ZarrArray(node.directory(), shape, chunks, chunks, encoding, fill, keys, null);
  }

  private static ZarrArray ofVersion3(Node node) {
    Json array = node.metadata();
    requireOnly(
        array,
        "zarr_format node_type shape data_type chunk_grid chunk_key_encoding fill_value codecs",
        "attributes dimension_names storage_transformers");
    if (!array.inner("chunk_grid").text("name").equals("regular")
        || (array.has("storage_transformers")
            && !array.objects("storage_transformers").isEmpty())) {
      throw new BadFile(
          "it has an irregular grid of chunks or a storage transformer, which is not read");
    }
    long[] shape = array.sizes("shape");
    long[] files = array.inner("chunk_grid").inner("configuration").sizes("chunk_shape");
    List<Json> codecs = array.objects("codecs");
    boolean isSharded =
        codecs.size() == 1 && codecs.getFirst().text("name").equals(Encoding.SHARDING);
    Json sharding = isSharded ? codecs.getFirst().inner("configuration") : array;
    ElementType element = typeNamed(array.inner("data_type").text("name"));
    Encoding encoding = Encoding.ofVersion3(sharding.objects("codecs"), element, shape.length);
    Json naming = array.inner("chunk_key_encoding");
    if (!naming.text("name").matches("default|v2")) {
      throw Json.invalid("chunk_key_encoding");
    }
    boolean hasPrefix = naming.text("name").equals("default");
    return new ZarrArray(
        node.directory(),
        shape,
        files,
        isSharded ? sharding.sizes("chunk_shape") : files,
        encoding,
        FillValue.parse(array.get("fill_value"), encoding.type()),
        new Keys(hasPrefix, naming.inner("configuration").text("separator", hasPrefix ? "/" : ".")),
        isSharded ? ShardIndex.of(sharding) : null);
  }

  /** A field that is not understood may change what the chunks mean, unless it says otherwise. */
  private static void requireOnly(Json array, String required, String optional) {
    List<String> needed = List.of(required.split(" ", -1));
    for (String key : needed) {
      if (!array.fields().has(key) && !key.equals("filters")) {
        throw Json.invalid(key);
      }
    }
    for (String key : array.fields().keySet()) {
      boolean isKnown = needed.contains(key) || List.of(optional.split(" ", -1)).contains(key);
      if (!isKnown
          && array.size("zarr_format") == 3
          && !(array.get(key).isJsonObject()
              && array.inner(key).text("must_understand", "").equals("false"))) {
        throw new BadFile(
            "its metadata has the field " + BadFile.quote(key) + ", which is not known");
      }
    }
  }

  private static ElementType typeNamed(String name) {
    Matcher parts = TYPE_NAME.matcher(name);
    if (name.equals("bool")) {
      return ElementType.of(DType.BOOL);
    }
    if (!parts.matches() || Integer.parseInt(parts.group(2)) % Byte.SIZE != 0) {
      throw new BadFile("it holds " + BadFile.quote(name) + ", not numbers of a type that is read");
    }
    char kind = name.startsWith("b") ? ElementType.BFLOAT : name.charAt(0);
    return new ElementType(kind, Integer.parseInt(parts.group(2)) / Byte.SIZE, LITTLE_ENDIAN);
  }

  /** Returns the file whose first element has the index {@code corner}. */
  Path fileAt(long[] corner) {
    long[] position = new long[corner.length];
    Arrays.setAll(position, axis -> corner[axis] / fileShape[axis]);
    return directory.resolve(keys.of(position));
  }

  /** Returns the chunks of the file at a corner, in the order of its index. */
  Grid chunksAt(long[] corner) {
    return Grid.over(corner, fileShape, chunkShape);
  }
}
