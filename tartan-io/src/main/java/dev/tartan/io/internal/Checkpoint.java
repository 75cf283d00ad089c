package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.Tensor;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tensors that one write puts into a container, by their full names.
 *
 * @param place the entry or group that they replace, or null for the whole file
 * @param isGroup whether they are a group, even of one
 */
public record Checkpoint(
    SortedMap<String, Tensor> tensors, @Nullable String place, boolean isGroup) {

  /** One tensor under the entry's name, or else alone in the file under a format's default name. */
  static Checkpoint ofOne(Tensor tensor, @Nullable String entry, String defaultName) {
    String name = Objects.requireNonNullElse(entry, defaultName);
    return new Checkpoint(new TreeMap<>(Map.of(name, tensor)), entry, false);
  }

  static Checkpoint ofGroup(SortedMap<String, Tensor> tensors, @Nullable String group) {
    SortedMap<String, Tensor> named = new TreeMap<>();
    tensors.forEach(
        (name, tensor) -> {
          if (levels(name).isEmpty()) {
            throw new BadFile("a tensor's name is empty");
          }
          named.put((group == null ? "" : prefixOf(group)) + name, tensor);
        });
    return new Checkpoint(named, group, true);
  }

  /** Returns how the names in a group start. */
  static String prefixOf(String group) {
    return levels(group).stream().map(level -> level + "/").collect(joining());
  }

  /** Splits a name at its slashes, of which more in a row or at an end mean nothing. */
  public static List<String> levels(String name) {
    return Arrays.stream(name.split("/", -1)).filter(level -> !level.isEmpty()).toList();
  }

  /** Whether an entry of the old file stays. */
  public boolean keeps(String name) {
    return place != null
        && !(isGroup
            ? name.startsWith(prefixOf(place))
            : TiledEntries.tensorOf(name).equals(place));
  }

  /** Whether there is an old file of which entries may stay. Collective. */
  public boolean addsTo(FileJob job) {
    return place != null
        && job.anywhere(Files.exists(job.file()) && job.file().toFile().length() > 0);
  }

  /** Returns this with plain names, for a format whose names are paths through groups. */
  public Checkpoint asTree() {
    SortedMap<String, Tensor> tree = new TreeMap<>();
    tensors.forEach(
        (name, tensor) -> {
          if (tree.put(String.join("/", levels(name)), tensor) != null) {
            throw new BadFile("two names lead to " + BadFile.quote(name));
          }
        });
    requireTree(tree.keySet());
    return new Checkpoint(tree, place == null ? null : String.join("/", levels(place)), isGroup);
  }

  /** Refuses names of which one is a group of another. */
  public static void requireTree(Set<String> names) {
    for (String name : names) {
      for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
        if (names.contains(name.substring(0, slash))) {
          throw new BadFile(
              BadFile.quote(name.substring(0, slash)) + " cannot be both an array and a group");
        }
      }
    }
  }
}
