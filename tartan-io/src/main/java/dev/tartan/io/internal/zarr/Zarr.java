package dev.tartan.io.internal.zarr;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Packing;
import dev.tartan.io.internal.UnfinishedFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The arrays of a Zarr store in a directory. */
public final class Zarr implements Container {
  private static final int DEEPEST = 32;

  private final Node root;

  public Zarr(Path store) throws IOException {
    root =
        Node.at(store)
            .orElseThrow(
                () ->
                    new BadFile(
                        "it is not a Zarr store: no directory with zarr.json, .zarray or .zgroup"));
  }

  @Override
  public Optional<Member> whole() throws IOException {
    return root.isArray() ? Optional.of(member(root)) : Optional.empty();
  }

  @Override
  public List<Entry> entries() throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (!root.isArray()) {
      collect(root.directory(), "", entries);
    }
    return entries;
  }

  private static void collect(Path group, String prefix, List<Entry> entries) throws IOException {
    if (Checkpoint.levels(prefix).size() > DEEPEST) {
      throw new BadFile("its groups are nested over " + DEEPEST + " deep");
    }
    List<Path> children;
    try (Stream<Path> all = Files.list(group)) {
      children =
          all.filter(child -> Node.exists(child) && !UnfinishedFiles.isOne(child))
              .sorted()
              .toList();
    }
    for (Path child : children) {
      String name = prefix + child.getFileName();
      Entry outcome =
          Entry.of(
              name,
              () -> {
                Node node = Node.at(child).orElseThrow();
                if (!node.isArray()) {
                  collect(child, name + "/", entries);
                  return node;
                }
                return entries.add(
                    new Entry(name, member(node).toString(), true)
                        .labellingAxis(isCoordinates(node)));
              });
      if (!outcome.isData()) {
        entries.add(outcome);
      }
    }
  }

  @Override
  public Optional<Member> find(String name) throws IOException {
    Optional<Node> found = Node.at(Node.resolve(root.directory(), name)).filter(Node::isArray);
    return found.isEmpty() ? Optional.empty() : Optional.of(member(found.get()));
  }

  private static DenseMember member(Node node) throws IOException {
    ZarrArray array = ZarrArray.of(node);
    Json attributes = node.attributes();
    // In version 2, xarray keeps netCDF's fill as the array's own.
    boolean fillIsMark =
        node.version() == 2
            && attributes.has("_ARRAY_DIMENSIONS")
            && node.metadata().has("fill_value");
    Function<String, Optional<Packing.Values>> numbers =
        name ->
            fillIsMark && name.equals("_FillValue") && !array.encoding().type().dtype().isComplex()
                ? Optional.of(Packing.Values.of(array.encoding().type(), array.fill()))
                : numbers(attributes.get(name));
    boolean isUnsigned = attributes.get("_Unsigned").toString().matches("(?i)\"?true\"?");
    return new DenseMember(
            array.shape(), array.encoding().type(), part -> ZarrShard.read(array, part))
        .packed(Packing.read(numbers, false, isUnsigned));
  }

  private static Optional<Packing.Values> numbers(JsonElement attribute) {
    if (attribute.isJsonNull()) {
      return Optional.empty();
    }
    List<JsonElement> items =
        attribute instanceof JsonArray list ? list.asList() : List.of(attribute);
    return Optional.of(
        new Packing.Values(items.stream().mapToDouble(Zarr::number).toArray(), false));
  }

  /** xarray spells a floating fill as the Base64 of a double. */
  private static double number(JsonElement item) {
    String text = item.isJsonPrimitive() ? item.getAsString() : "";
    if (text.matches("[A-Za-z0-9+/]{11}=")) {
      return ByteBuffer.wrap(Base64.getDecoder().decode(text)).order(LITTLE_ENDIAN).getDouble();
    }
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException _) {
      throw Json.invalid("attributes");
    }
  }

  /** xarray names an axis after the array that holds its coordinates. */
  private static boolean isCoordinates(Node node) throws IOException {
    JsonElement axes =
        node.version() == 2
            ? node.attributes().get("_ARRAY_DIMENSIONS")
            : node.metadata().get("dimension_names");
    return axes instanceof JsonArray names
        && names
            .asList()
            .equals(List.of(new JsonPrimitive(String.valueOf(node.directory().getFileName()))));
  }

  @Override
  public void close() {}
}
