package dev.tartan.io.internal;

import dev.tartan.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads the arrays that a path names in a container of any format. All methods are collective. */
final class Containers {
  private Containers() {}

  /** Gives {@code use} the array that the path names, while its file is open. */
  static Tensor withMember(FileJob job, Function<Member, Tensor> use) {
    return opened(job, container -> use.apply(job.agree(() -> choose(job, container))));
  }

  /** Reads the numeric entries, or those of the group that the path names. */
  static SortedMap<String, Tensor> readAll(FileJob job) {
    String group = job.location().entry();
    String prefix = group == null ? "" : Checkpoint.prefixOf(group);
    return opened(
        job,
        container -> {
          List<Entry> entries = job.agree(container::entries);
          SortedMap<String, Tensor> tensors = new TreeMap<>();
          for (Entry entry : entries) {
            if (entry.name().startsWith(prefix) && entry.isData()) {
              FileJob one = job.at(entry.name());
              Tensor tensor =
                  one.explained(() -> one.agree(() -> choose(one, container)).read(one));
              tensors.put(entry.name().substring(prefix.length()), tensor);
            } else if (entry.name().startsWith(prefix) && !entry.labelsAxis()) {
              job.warn(BadFile.quote(entry.name()) + " is left out: " + entry.description());
            }
          }
          if (tensors.isEmpty()) {
            throw new BadFile("it holds no named numeric arrays");
          }
          return tensors;
        });
  }

  static Listing list(FileJob job) {
    return opened(
        job,
        container ->
            job.agree(
                () -> {
                  List<Entry> entries = container.entries();
                  String named = job.location().entry();
                  return named == null
                      ? new Listing(entries, standsForOne(job, container, entries))
                      : inGroup(entries, named);
                }));
  }

  private static Listing inGroup(List<Entry> entries, String group) {
    String prefix = Checkpoint.prefixOf(group);
    List<Entry> inside = entries.stream().filter(entry -> entry.name().startsWith(prefix)).toList();
    boolean isEntry = entries.stream().anyMatch(entry -> entry.name().equals(group));
    return isEntry || inside.isEmpty() ? Listing.NONE : new Listing(inside, false);
  }

  private static boolean standsForOne(FileJob job, Container container, List<Entry> entries)
      throws IOException {
    try {
      return container.whole().isPresent() || entries.isEmpty() || Entry.only(entries).isPresent();
    } catch (BadFile _) {
      // A refusal of what the caller chose is worth more than the list.
      return entries.isEmpty() || job.settings().has(Option.COLUMNS);
    }
  }

  private static Member choose(FileJob job, Container container) throws IOException {
    String named = job.location().entry();
    Optional<Member> whole = named == null ? container.whole() : Optional.empty();
    if (whole.isPresent()) {
      return whole.get();
    }
    String name = named == null ? Entry.choose(job.location(), container.entries()) : named;
    Optional<Member> found = container.find(name);
    if (found.isEmpty()) {
      throw Entry.notFound(name, container.entries());
    }
    return found.get();
  }

  private static <T> T opened(FileJob job, Function<Container, T> work) {
    // A rank must close its file also when only another rank fails to open it.
    List<Container> open = new ArrayList<>();
    try {
      job.attempt(() -> open.add(job.format().open(job)));
      return work.apply(open.getFirst());
    } finally {
      open.forEach(Containers::close);
    }
  }

  private static void close(Container container) {
    try {
      container.close();
    } catch (IOException _) {
      // Nothing was written, so nothing is lost.
    }
  }
}
