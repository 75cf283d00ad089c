package dev.tartan.io.internal.binary;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.Member;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The safetensors format: the length of a JSON header, the header, and the arrays end to end. */
public final class Safetensors implements Container {
  static final String METADATA = "__metadata__";
  static final Map<String, ElementType> TYPES = types();

  private final Path file;
  private final Json header;
  private final long dataStart;

  public Safetensors(Path file) throws IOException {
    this.file = file;
    try (FileChannel channel = FileChannel.open(file)) {
      ByteSource source = ByteSource.of(channel);
      long length = source.bytes(0, Long.BYTES).getLong();
      if (length < 0 || length > Math.min(Json.LONGEST, channel.size() - Long.BYTES)) {
        throw new BadFile(
            "it is cut off or not safetensors: its header claims to be %s bytes long"
                .formatted(Long.toUnsignedString(length)));
      }
      header = Json.parse(UTF_8.decode(source.bytes(Long.BYTES, length)).toString());
      dataStart = Long.BYTES + length;
      requireEndToEnd(channel.size() - dataStart);
    }
  }

  private static Map<String, ElementType> types() {
    Map<String, ElementType> types = new HashMap<>();
    BiConsumer<String, Character> add =
        (name, kind) -> {
          int bits =
              name.equals("BOOL") ? Byte.SIZE : Integer.parseInt(name.replaceAll("^\\D+|_.*", ""));
          types.put(name, new ElementType(kind, bits / Byte.SIZE, LITTLE_ENDIAN));
        };
    Stream.of("I8 I16 I32 I64 U8 U16 U32 U64 F16 F32 F64 C64 BOOL".split(" ", -1))
        .forEach(name -> add.accept(name, Character.toLowerCase(name.charAt(0))));
    add.accept("BF16", ElementType.BFLOAT);
    add.accept("F8_E4M3", ElementType.FLOAT_E4M3);
    add.accept("F8_E5M2", ElementType.FLOAT_E5M2);
    return Map.copyOf(types);
  }

  /** The format allows no gap or overlap, which shows up most damage to the header. */
  private void requireEndToEnd(long dataBytes) {
    long end = 0;
    Comparator<long[]> inFileOrder = Arrays::compare;
    for (long[] range : names().stream().map(this::range).sorted(inFileOrder).toList()) {
      if (range[0] != end) {
        throw new BadFile("it is damaged: its arrays overlap or leave a gap at byte " + end);
      }
      end = range[1];
    }
    if (end != dataBytes) {
      throw new BadFile(
          "it is cut off or damaged: its arrays take %d bytes, and it holds %d"
              .formatted(end, dataBytes));
    }
  }

  List<String> names() {
    return header.fields().keySet().stream()
        .filter(name -> !name.equals(METADATA))
        .sorted()
        .toList();
  }

  Json header() {
    return header;
  }

  long dataStart() {
    return dataStart;
  }

  /** Returns where an array starts and ends in the data. */
  long[] range(String name) {
    long[] range = header.inner(name).sizes("data_offsets");
    if (range.length != 2 || range[1] < range[0]) {
      throw Json.invalid("data_offsets");
    }
    return range;
  }

  @Override
  public List<Entry> entries() {
    return names().stream().map(name -> Entry.of(name, () -> member(name))).toList();
  }

  @Override
  public Optional<Member> find(String name) throws IOException {
    return header.has(name) && !name.equals(METADATA)
        ? Optional.of(member(name))
        : Optional.empty();
  }

  private DenseMember member(String name) throws IOException {
    Json fields = header.inner(name);
    ElementType type = TYPES.get(fields.text("dtype"));
    if (type == null) {
      throw new BadFile(
          "it holds " + BadFile.quote(fields.text("dtype")) + ", a type that is not read");
    }
    long[] range = range(name);
    StoredArray array = new StoredArray(type, fields.sizes("shape"), false, dataStart + range[0]);
    if (array.byteSize() != range[1] - range[0]) {
      throw new BadFile(
          "it is damaged: " + array + " cannot take " + (range[1] - range[0]) + " bytes");
    }
    return DenseMember.at(file, array);
  }

  @Override
  public void close() {}
}
