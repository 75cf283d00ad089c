package dev.tartan.io.internal.zarr;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A directory that is an array or a group, and its metadata. */
record Node(Path directory, int version, boolean isArray, Json metadata) {
  static final String METADATA_3 = "zarr.json";
  static final String ARRAY_2 = ".zarray";
  static final String GROUP_2 = ".zgroup";

  static Optional<Node> at(Path directory) throws IOException {
    for (String name : List.of(METADATA_3, ARRAY_2, GROUP_2)) {
      if (Files.isRegularFile(directory.resolve(name))) {
        Json metadata = Json.read(directory.resolve(name));
        int version = name.equals(METADATA_3) ? 3 : 2;
        if (metadata.size("zarr_format") != version) {
          throw Json.invalid("zarr_format");
        }
        boolean isArray =
            version == 3 ? metadata.text("node_type").equals("array") : name.equals(ARRAY_2);
        return Optional.of(new Node(directory, version, isArray, metadata));
      }
    }
    return Optional.empty();
  }

  /** Whether a directory has the metadata of a node, be it damaged or not. */
  static boolean exists(Path directory) {
    return Stream.of(METADATA_3, ARRAY_2, GROUP_2)
        .anyMatch(name -> Files.exists(directory.resolve(name)));
  }

  /** Returns the directory of an entry, which cannot lie outside the store. */
  static Path resolve(Path store, String entry) {
    Path directory = store;
    for (String level : Checkpoint.levels(entry)) {
      if (level.matches("\\.+|zarr\\.json|\\.z(array|group|attrs|metadata)|(?s).*[\\\\\0].*")) {
        throw new BadFile(BadFile.quote(level) + " cannot be a name in a Zarr store");
      }
      directory = directory.resolve(level);
    }
    return directory;
  }

  Json attributes() throws IOException {
    Path file = directory.resolve(".zattrs");
    return version == 2 && Files.exists(file) ? Json.read(file) : metadata.inner("attributes");
  }
}
