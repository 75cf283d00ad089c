package dev.tartan.io.internal.hdf5;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** The groups of an HDF5 file, and of those that its links lead to. Nothing here is collective. */
public final class Tree implements Closeable {
  private static final int MOST_LINKS = 32;

  private final Hdf5File file;
  private final Map<Path, Hdf5File> linked = new HashMap<>();
  private final Map<Hdf5Object, SortedMap<String, Link>> groups = new HashMap<>();

  /** Sees each name in the file. */
  public interface Visitor {
    /** Returns whether to look into the object, if it is a group. */
    boolean object(String name, Hdf5Object object) throws IOException;

    /** A link that is not followed: any but a hard one, or a second name of an object. */
    default void link(String name, Link link) {}

    /** An object that could not be read, which does not end the walk. */
    default void failure(Entry entry) {}
  }

  public Tree(Path path) throws IOException {
    file = new Hdf5File(path);
  }

  Hdf5File file() {
    return file;
  }

  public Optional<Hdf5Object> find(String path) throws IOException {
    return find(file.root(), path, new int[1]);
  }

  private Optional<Hdf5Object> find(Hdf5Object start, String path, int[] followed)
      throws IOException {
    Hdf5Object at = path.startsWith("/") ? start.file().root() : start;
    for (String name : Checkpoint.levels(path)) {
      Link link =
          name.equals(".")
              ? new Link.Hard(at.address())
              : at.isGroup() ? links(at).get(name) : null;
      if (link == null) {
        return Optional.empty();
      }
      at = follow(at, link, followed);
    }
    return Optional.of(at);
  }

  private Hdf5Object follow(Hdf5Object group, Link link, int[] followed) throws IOException {
    if (!(link instanceof Link.Hard) && ++followed[0] > MOST_LINKS) {
      throw new BadFile("its links go round in a circle");
    }
    return switch (link) {
      case Link.Hard(long address) -> group.file().object(address);
      case Link.Soft(String path) -> find(group, path, followed).orElseThrow(() -> broken(path));
      case Link.External(String name, String path) ->
          find(open(group.file(), name).root(), path, followed)
              .orElseThrow(() -> broken(name + ":" + path));
      case Link.Private() -> throw new BadFile("it is a link of a kind that only its writer knows");
    };
  }

  /** Looks beside the linking file, also for one that was moved along with it, as HDF5 does. */
  private Hdf5File open(Hdf5File from, String name) throws IOException {
    Path stated = from.path().toAbsolutePath().resolveSibling(name);
    Path moved = from.path().toAbsolutePath().resolveSibling(name.replaceFirst(".*[/\\\\]", ""));
    Path path = Files.exists(stated) ? stated : moved;
    if (!Files.isRegularFile(path)) {
      throw broken(name);
    }
    Hdf5File open = linked.get(path);
    if (open == null) {
      open = new Hdf5File(path);
      linked.put(path, open);
    }
    return open;
  }

  private static BadFile broken(String target) {
    return new BadFile("it is a link to " + BadFile.quote(target) + ", which does not exist");
  }

  public void walk(Visitor visitor) {
    walk(file, visitor);
  }

  void walk(Hdf5File walked, Visitor visitor) {
    Hdf5Object root = walked.root();
    walk(root, "", new HashSet<>(Set.of(root.address())), visitor);
  }

  private void walk(Hdf5Object group, String prefix, Set<Long> seen, Visitor visitor) {
    links(group)
        .forEach(
            (level, link) -> {
              String name = prefix + level;
              if (!(link instanceof Link.Hard(long address)) || !seen.add(address)) {
                visitor.link(name, link);
                return;
              }
              Entry outcome =
                  Entry.of(
                      name,
                      () -> {
                        Hdf5Object object = group.file().object(address);
                        if (visitor.object(name, object) && object.isGroup()) {
                          walk(object, name + "/", seen, visitor);
                        }
                        return name;
                      });
              if (!outcome.isData()) {
                visitor.failure(outcome);
              }
            });
  }

  private SortedMap<String, Link> links(Hdf5Object group) {
    return groups.computeIfAbsent(group, Link::in);
  }

  @Override
  public void close() {
    file.close();
    linked.values().forEach(Hdf5File::close);
  }
}
