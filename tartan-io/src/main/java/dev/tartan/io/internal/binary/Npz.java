package dev.tartan.io.internal.binary;

import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Shards;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** NumPy's zip archive of {@code .npy} files, or one sparse tensor as SciPy saves it. */
public final class Npz implements Container {
  private final ZipFile zip;
  private final List<String> names;

  public Npz(Path file) throws IOException {
    zip = new ZipFile(file.toFile());
    names =
        zip.stream()
            .map(ZipEntry::getName)
            .filter(name -> name.endsWith(ZippedArray.SUFFIX))
            .map(name -> name.substring(0, name.length() - ZippedArray.SUFFIX.length()))
            .toList();
  }

  ZipFile zip() {
    return zip;
  }

  /** An archive of ordinary arrays may have these names too, but then no text as its format. */
  boolean isSparse() throws IOException {
    if (!names.containsAll(List.of("format", "shape", "data"))) {
      return false;
    }
    try (ZippedArray format = new ZippedArray(zip, "format", false)) {
      return format.header().descr().matches(".?[SU]3");
    }
  }

  @Override
  public List<Entry> entries() throws IOException {
    return isSparse()
        ? List.of()
        : names.stream().map(name -> Entry.of(name, () -> array(name))).toList();
  }

  @Override
  public Optional<Member> whole() throws IOException {
    return isSparse() ? Optional.of(job -> ScipyReader.read(job, zip)) : Optional.empty();
  }

  @Override
  public Optional<Member> find(String spelled) throws IOException {
    String name = names.contains(spelled) ? spelled : spelled.replaceFirst("\\.npy$", "");
    if (!names.contains(name)) {
      return Optional.empty();
    }
    StoredArray array = array(name);
    Shards.Reader reader =
        part -> {
          boolean isLastRank = part.rank() == part.distribution().mesh().size() - 1;
          try (ZippedArray member = new ZippedArray(zip, name, isLastRank)) {
            return ArrayReader.shard(member, array, part);
          }
        };
    return Optional.of(new DenseMember(array.shape(), array.type(), reader));
  }

  private StoredArray array(String name) throws IOException {
    try (ZippedArray member = new ZippedArray(zip, name, false)) {
      return member.array();
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
