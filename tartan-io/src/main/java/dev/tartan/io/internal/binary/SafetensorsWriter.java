package dev.tartan.io.internal.binary;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.tartan.Tensor;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.Reasons;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Writes safetensors. The other arrays and the metadata of an old file stay as they were. */
public final class SafetensorsWriter {
  private static final int HEADER_ALIGNMENT = 64;

  private SafetensorsWriter() {}

  /** An array's fields in the header, and how to place its bytes. */
  private record Item(String name, JsonObject fields, long bytes, LongConsumer place) {
    /** With the widest elements first, all are aligned. */
    int elementBytes() {
      ElementType type = Safetensors.TYPES.get(new Json(fields).text("dtype"));
      return type == null ? 1 : type.size();
    }
  }

  /** Collective. */
  public static void write(FileJob job, Checkpoint checkpoint, Path path) {
    FlatFile file = new FlatFile(job);
    JsonObject header = new JsonObject();
    List<Item> items = new ArrayList<>();
    checkpoint.tensors().forEach((name, tensor) -> items.add(item(file, name, tensor)));
    if (checkpoint.addsTo(job)) {
      Safetensors old = job.agree(() -> Reasons.inOldFile(() -> new Safetensors(job.file())));
      if (old.header().has(Safetensors.METADATA)) {
        header.add(Safetensors.METADATA, old.header().get(Safetensors.METADATA));
      }
      old.names().stream()
          .filter(checkpoint::keeps)
          .forEach(name -> items.add(kept(file, old, name)));
    }
    items.sort(Comparator.comparingInt(Item::elementBytes).reversed().thenComparing(Item::name));
    long end = 0;
    for (Item item : items) {
      item.fields.add("data_offsets", Json.element(List.of(end, end + item.bytes)));
      header.add(item.name, item.fields);
      end += item.bytes;
    }
    byte[] start = encode(header);
    file.put(0, start);
    long position = start.length;
    for (Item item : items) {
      item.place.accept(position);
      position += item.bytes;
    }
    file.writeTo(path);
  }

  private static Item item(FlatFile file, String name, Tensor tensor) {
    if (name.equals(Safetensors.METADATA)) {
      throw new BadFile("the name " + name + " is the format's own");
    }
    String dtype =
        Safetensors.TYPES.entrySet().stream()
            .filter(type -> type.getValue().equals(ElementType.of(tensor.dtype())))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElseThrow(() -> new BadFile("safetensors has no " + tensor.dtype().numpyName()));
    JsonObject fields = Json.object("dtype", dtype, "shape", tensor.shape());
    return new Item(
        name, fields, FlatFile.byteSize(tensor), position -> file.put(position, tensor));
  }

  private static Item kept(FlatFile file, Safetensors old, String name) {
    long[] range = old.range(name);
    long bytes = range[1] - range[0];
    JsonObject fields = old.header().inner(name).fields();
    return new Item(
        name, fields, bytes, position -> file.keep(position, old.dataStart() + range[0], bytes));
  }

  private static byte[] encode(JsonObject header) {
    byte[] text = header.toString().getBytes(UTF_8);
    int padding = Math.floorMod(-(Long.BYTES + text.length), HEADER_ALIGNMENT);
    return ByteBuffer.allocate(Long.BYTES + text.length + padding)
        .order(LITTLE_ENDIAN)
        .putLong((long) text.length + padding)
        .put(text)
        .put(" ".repeat(padding).getBytes(UTF_8))
        .array();
  }
}
