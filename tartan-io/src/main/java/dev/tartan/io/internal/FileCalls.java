package dev.tartan.io.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.internal.Buffer;
import dev.tartan.internal.ScopeHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The steps of each public call, from the path to the format and back. All are collective. */
public final class FileCalls {
  private FileCalls() {}

  public static Tensor read(TensorFactory into, Path path, Settings settings) {
    FileJob job = FileJob.reading(into, path, settings);
    try (Scope scope = job.world().scope()) {
      Tensor tensor = job.explained(() -> readableFormat(job).read(job));
      warnOfIgnoredOptions(job);
      return scope.keep(tensor);
    }
  }

  public static Tensor map(TensorFactory into, Path path) {
    FileJob job = FileJob.reading(into, path, Settings.NONE);
    return job.explained(() -> readableFormat(job).map(job));
  }

  public static SortedMap<String, Tensor> readAll(
      TensorFactory into, Path path, Settings settings) {
    FileJob job = FileJob.reading(into, path, settings);
    try (Scope scope = job.world().scope()) {
      SortedMap<String, Tensor> tensors =
          job.explained(
              () -> {
                readableFormat(job).requireContainer();
                return Containers.readAll(job);
              });
      warnOfIgnoredOptions(job);
      tensors.replaceAll((_, tensor) -> scope.keep(tensor));
      return Collections.unmodifiableSortedMap(tensors);
    }
  }

  /** Lists a container's arrays; other files have none. */
  public static Listing list(World world, Path path, Settings settings) {
    FileJob job = FileJob.reading(world, path, settings);
    return job.explained(
        () -> readableFormat(job).isContainer() ? Containers.list(job) : Listing.NONE);
  }

  public static void write(Tensor tensor, Path path, Settings settings) {
    FileJob job = FileJob.writing(tensor.world(), path, settings);
    store(job, List.of(tensor), () -> job.format().write(job, tensor));
  }

  public static void writeAll(Map<String, Tensor> tensors, Path path, Settings settings) {
    if (tensors.isEmpty()) {
      throw new IllegalArgumentException("there are no tensors to write");
    }
    SortedMap<String, Tensor> sorted = new TreeMap<>(tensors);
    World world = sorted.firstEntry().getValue().world();
    if (sorted.values().stream().anyMatch(tensor -> !tensor.world().equals(world))) {
      throw new IllegalArgumentException("the tensors of one file must belong to one world");
    }
    FileJob job = FileJob.writing(world, path, settings);
    store(
        job,
        sorted.values(),
        () -> {
          job.format().requireContainer();
          if (job.differs(sorted.keySet().hashCode())) {
            throw new BadFile("the ranks give different names");
          }
          job.format().write(job, Checkpoint.ofGroup(sorted, job.location().entry()));
        });
  }

  /** Refuses now a path that could not be written later. */
  public static void checkWritable(World world, Path path) {
    FileJob job = FileJob.writing(world, path, Settings.NONE);
    store(job, List.of(), () -> job.format().checkWritable(job));
  }

  /**
   * Makes a tiled tensor dense if a writable path's format needs that, as a command's user cannot.
   */
  public static Tensor fitted(Tensor tensor, Path path) {
    Format format = FileJob.writing(tensor.world(), path, Settings.NONE).format();
    return Tiled.isTiled(tensor) && !format.holdsTiles() ? tensor.toDense() : tensor;
  }

  /** The tensors are pinned, since another thread may release them while they are written. */
  private static void store(FileJob job, Collection<Tensor> tensors, Runnable writing) {
    List<Buffer.Pin> pins = new ArrayList<>();
    try (Scope _ = job.world().scope()) {
      job.world().comm().agree(() -> pin(tensors, pins));
      job.explained(
          () -> {
            tensors.forEach(tensor -> job.format().requireStorage(tensor));
            writing.run();
            return true;
          });
    } finally {
      pins.forEach(Buffer.Pin::close);
    }
    warnOfIgnoredOptions(job);
  }

  private static void pin(Collection<Tensor> tensors, List<Buffer.Pin> pins) {
    for (Tensor tensor : tensors) {
      ScopeHandle.arrays(tensor).forEach(array -> pins.add(array.buffer().pin()));
    }
  }

  private static Format readableFormat(FileJob job) {
    if (job.differs(job.agree(() -> job.location().size(job.settings())))) {
      throw new BadFile("the ranks see files of different sizes under this name");
    }
    return job.format();
  }

  private static void warnOfIgnoredOptions(FileJob job) {
    job.settings().given().keySet().stream()
        .filter(option -> !job.format().takes(option))
        .map(option -> option + " is ignored: it is not for " + job.verb() + " this format")
        .sorted()
        .forEach(job::warn);
  }
}
