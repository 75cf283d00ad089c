package dev.tartan.io.internal.zarr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.GsonBuilder;
import dev.tartan.Tensor;
import dev.tartan.io.internal.AtomicDirectory;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Disk;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Reasons;
import dev.tartan.io.internal.UnfinishedFiles;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a store, or replaces one array or group in it. All methods are collective. */
public final class ZarrWriter {
  private static final String CONSOLIDATED = "consolidated_metadata";
  private static final int NEWEST = 3;

  private ZarrWriter() {}

  /**
   * What a write replaces.
   *
   * @param depth how many levels of the entry's name lead to it
   * @param version that of the store which stays around it, or 0
   */
  private record Target(Path directory, int depth, int version) {}

  public static void write(FileJob job, Checkpoint checkpoint) {
    Target target =
        job.agree(
            () ->
                Reasons.inOldFile(
                    () ->
                        ofSameKind(target(job.file(), checkpoint.place()), checkpoint.isGroup())));
    int version =
        job.settings()
            .get(Option.ZARR_VERSION)
            .orElse(target.version > 0 ? target.version : NEWEST);
    if (target.version > 0 && version != target.version) {
      throw new BadFile("the store is of version " + target.version + ", and cannot hold another");
    }
    Metadata metadata = Metadata.of(version, job.settings());
    AtomicDirectory.replace(
        job,
        target.directory,
        hidden -> {
          checkpoint
              .tensors()
              .forEach(
                  (name, tensor) -> {
                    List<String> levels = Checkpoint.levels(name);
                    writeArray(
                        job, metadata, hidden, levels.subList(target.depth, levels.size()), tensor);
                  });
          job.onRoot(() -> dropConsolidated(target));
        });
  }

  /** Refuses now what could not be replaced later. */
  public static void checkWritable(FileJob job) {
    AtomicDirectory.check(
        job,
        job.agree(() -> Reasons.inOldFile(() -> target(job.file(), job.location().entry())))
            .directory);
  }

  /** Finds the entry, or the first group on the way to it that does not exist. */
  private static Target target(Path store, @Nullable String entry) throws IOException {
    List<String> levels = Checkpoint.levels(Objects.requireNonNullElse(entry, ""));
    Target target = new Target(store, 0, 0);
    while (target.depth < levels.size() && Node.exists(target.directory)) {
      Node node = Node.at(target.directory).orElseThrow();
      if (node.isArray()) {
        throw new BadFile(target.directory + " cannot be both an array and a group");
      }
      target =
          new Target(
              Node.resolve(target.directory, levels.get(target.depth)),
              target.depth + 1,
              node.version());
    }
    if (Files.exists(target.directory)
        && !Node.exists(target.directory)
        && !isEmptyDirectory(target.directory)) {
      throw new BadFile("it exists and is not a Zarr store");
    }
    return target;
  }

  /** An array replaces only an array, and a group only a group. */
  private static Target ofSameKind(Target target, boolean isGroup) throws IOException {
    if (target.depth > 0
        && Node.at(target.directory).filter(node -> node.isArray() == isGroup).isPresent()) {
      throw new BadFile(target.directory + " cannot be both an array and a group");
    }
    return target;
  }

  private static boolean isEmptyDirectory(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (Stream<Path> children = Files.list(path)) {
      return children.findAny().isEmpty();
    }
  }

  private static void writeArray(
      FileJob job, Metadata metadata, Path root, List<String> levels, Tensor tensor) {
    // Compression may make room for a dense tensor, but nothing ends a walk over all of a vast one.
    if (tensor.isSparse() || metadata.compression() == Metadata.Compression.NONE) {
      Disk.requireRoom(job, root, tensor.shape(), tensor.dtype().byteSize());
    }
    Node node = metadata.array(Node.resolve(root, String.join("/", levels)), tensor);
    ZarrArray array = ZarrArray.of(node);
    job.onRoot(
        () -> {
          for (int depth = 0; depth < levels.size(); depth++) {
            Path group = Node.resolve(root, String.join("/", levels.subList(0, depth)));
            if (!Node.exists(group)) {
              save(metadata.group(group));
            }
          }
          save(node);
        });
    ChunkWriter.write(job, array, metadata, tensor);
  }

  private static void save(Node node) throws IOException {
    String name =
        node.version() == NEWEST ? Node.METADATA_3 : node.isArray() ? Node.ARRAY_2 : Node.GROUP_2;
    save(node.directory().resolve(name), node.metadata());
  }

  private static void save(Path path, Json metadata) throws IOException {
    String text =
        new GsonBuilder()
            .setPrettyPrinting()
            .serializeNulls()
            .disableHtmlEscaping()
            .create()
            .toJson(metadata.fields());
    try (AtomicDirectory.NewFile file = new AtomicDirectory.NewFile(path)) {
      file.append(MemorySegment.ofArray((text + "\n").getBytes(UTF_8)));
    }
  }

  /** A group may cache its members' metadata, which would now mislead; it is whole without. */
  private static void dropConsolidated(Target target) throws IOException {
    Path group = target.directory;
    for (int level = 0; level < target.depth; level++) {
      group = Objects.requireNonNull(group.getParent());
      Files.deleteIfExists(group.resolve(".zmetadata"));
      Json metadata = Node.at(group).orElseThrow().metadata();
      if (metadata.has(CONSOLIDATED)) {
        metadata.fields().remove(CONSOLIDATED);
        Path hidden =
            UnfinishedFiles.beside(
                group.resolve(Node.METADATA_3), ThreadLocalRandom.current().nextLong());
        try {
          save(hidden, metadata);
          Files.move(hidden, group.resolve(Node.METADATA_3), ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(hidden);
        }
      }
    }
  }
}
