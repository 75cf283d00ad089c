package dev.tartan.io.internal.hdf5;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tartan.Tensor;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import io.jhdf.exceptions.HdfException;
import io.jhdf.exceptions.HdfInvalidPathException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the datasets of an HDF5 file. */
public final class Hdf5Reader {
  private Hdf5Reader() {}

  private interface Query<T> {
    T ask(HdfFile file) throws IOException;
  }

  private record Found(String name, StoredArray array) {}

  /** Collective. */
  public static Tensor read(FileJob job) {
    Found found =
        job.agree(
            () ->
                ask(
                    job,
                    file -> {
                      String named = job.location().entry();
                      String name =
                          named == null ? Entry.choose(job.location(), list(file)) : named;
                      return new Found(name, describe(dataset(file, name)));
                    }));
    return job.dense(
        found.array.shape(),
        found.array.type().dtype(),
        part -> ask(job, file -> Hdf5Shard.read(dataset(file, found.name), found.array, part)));
  }

  /** Collective. */
  public static List<Entry> entries(FileJob job) {
    return job.agree(() -> ask(job, Hdf5Reader::list));
  }

  /** Refuses to lose the other datasets of a file in which the caller named just one. */
  static void requireNothingBut(FileJob job, String name) throws IOException {
    if (Files.exists(job.file())
        && Files.size(job.file()) > 0
        && ask(job, Hdf5Reader::list).stream().anyMatch(entry -> !entry.name().equals(name))) {
      throw new BadFile(
          "the file holds other datasets, and jHDF cannot add to a file; write to a new one, or use .npz");
    }
  }

  private static <T> T ask(FileJob job, Query<T> query) throws IOException {
    try (InputStream in = Files.newInputStream(job.file())) {
      if (new String(in.readNBytes(3), ISO_8859_1).equals("CDF")) {
        throw new BadFile("it is classic netCDF, which is not HDF5; convert it with nccopy -k nc4");
      }
    }
    try (HdfFile file = new HdfFile(job.file())) {
      long claimed = file.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
      if (claimed > file.size()) {
        throw new BadFile(
            "it is cut off: its header claims " + claimed + " bytes, and it has " + file.size());
      }
      return query.ask(file);
    } catch (BadFile | OutOfNativeMemoryException | UncheckedIOException known) {
      throw known;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      // jHDF trusts the sizes and addresses in a file, so damage can surface as any of these.
      throw new BadFile(
          "it is not HDF5, is damaged, or uses a feature that jHDF lacks (" + innermost(e) + ")");
    }
  }

  private static String innermost(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (!(failure instanceof HdfException)
            || cause instanceof HdfException
            || cause.getCause() != null)) {
      return innermost(cause);
    }
    return failure instanceof HdfException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  private static Dataset dataset(HdfFile file, String name) {
    try {
      Node node = file.getByPath(name);
      if ((node instanceof Link link ? link.getTarget() : node) instanceof Dataset dataset) {
        return dataset;
      }
    } catch (HdfInvalidPathException _) {
      // Reported below, with the names that would do.
    }
    throw Entry.notFound(name, list(file));
  }

  /** Gives the shape and type; where the data lies is {@link Hdf5Shard}'s concern. */
  private static StoredArray describe(Dataset dataset) {
    ElementType type = Hdf5Types.elementOf(dataset.getDataType());
    StoredArray array = new StoredArray(type, dataset.getDimensionsAsLong(), false, 0);
    if (dataset.getSize() != Axes.size(array.shape())) {
      throw new BadFile("it has a null data space, and so no shape");
    }
    Hdf5Shard.requireInFile(dataset, array);
    return array;
  }

  private static List<Entry> list(HdfFile file) {
    List<Entry> entries = new ArrayList<>();
    collect(file, new HashSet<>(), entries);
    entries.sort(Comparator.comparing(Entry::name));
    return entries;
  }

  /** Soft and external links only give more names to data, and hard links may form cycles. */
  private static void collect(Group group, Set<Long> seen, List<Entry> entries) {
    for (Node child : group) {
      if (child.isLink() || !seen.add(child.getAddress())) {
        continue;
      }
      if (child instanceof Group inner) {
        collect(inner, seen, entries);
      } else if (child instanceof Dataset dataset) {
        String name = dataset.getPath().substring(1);
        try {
          entries.add(new Entry(name, describe(dataset).toString(), !labelsAnAxis(dataset)));
        } catch (BadFile refusal) {
          entries.add(new Entry(name, refusal.reason(), false));
        }
      }
    }
  }

  /** netCDF stores each of its dimensions as a dataset. */
  private static boolean labelsAnAxis(Dataset dataset) {
    try {
      Attribute role = dataset.getAttribute("CLASS");
      return role != null && "DIMENSION_SCALE".equals(role.getData());
    } catch (HdfException _) {
      return false;
    }
  }
}
