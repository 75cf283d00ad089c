package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.io.internal.AtomicFile;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.FileJob;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** NumPy's zip archive of {@code .npy} files. */
public final class Npz {
  private static final String DEFAULT_NAME = "arr_0";

  /** A fixed date makes equal tensors give equal files. */
  private static final LocalDateTime DATE = LocalDateTime.of(1980, 1, 2, 0, 0);

  private Npz() {}

  public static Tensor read(FileJob job) {
    String named = job.location().entry();
    List<Entry> entries = members(job);
    if (named == null && ScipyReader.recognises(entries)) {
      return ScipyReader.read(job);
    }
    String name = job.agree(() -> find(job, entries));
    StoredArray array =
        job.agree(
            () -> {
              try (ZipFile zip = ZippedArray.open(job.file());
                  ZippedArray member = new ZippedArray(zip, name, false)) {
                return member.array();
              }
            });
    return job.dense(
        array.shape(),
        array.type().dtype(),
        part -> {
          try (ZipFile zip = ZippedArray.open(job.file());
              ZippedArray member = new ZippedArray(zip, name, job.isLastRank())) {
            return ArrayReader.shard(member, array, part);
          }
        });
  }

  /** Lists the arrays; a sparse archive is one tensor, and has none. Collective. */
  public static List<Entry> entries(FileJob job) {
    List<Entry> members = members(job);
    return ScipyReader.recognises(members) ? List.of() : members;
  }

  private static String find(FileJob job, List<Entry> entries) {
    String named = job.location().entry();
    if (named == null) {
      return Entry.choose(job.location(), entries);
    }
    return entries.stream()
        .map(Entry::name)
        .filter(name -> named.equals(name) || named.equals(name + ZippedArray.SUFFIX))
        .findFirst()
        .orElseThrow(() -> Entry.notFound(named, entries));
  }

  private static List<Entry> members(FileJob job) {
    return job.agree(
        () -> {
          List<Entry> entries = new ArrayList<>();
          try (ZipFile zip = ZippedArray.open(job.file())) {
            for (String file : zip.stream().map(ZipEntry::getName).toList()) {
              if (file.endsWith(ZippedArray.SUFFIX)) {
                int length = file.length() - ZippedArray.SUFFIX.length();
                entries.add(describe(zip, file.substring(0, length)));
              }
            }
          }
          return entries;
        });
  }

  private static Entry describe(ZipFile zip, String name) throws IOException {
    try (ZippedArray member = new ZippedArray(zip, name, false)) {
      return new Entry(name, member.header().array().toString(), true);
    } catch (BadFile refusal) {
      return new Entry(name, refusal.reason(), false);
    }
  }

  /**
   * All ranks write the members as files of their own, and rank 0 packs those. A named array joins
   * the others in an existing archive. Collective.
   */
  public static void write(FileJob job, Tensor tensor, AtomicFile out) {
    String named = job.location().entry();
    Map<String, Path> members;
    if (tensor.isSparse() && named == null) {
      members = ScipyWriter.write(job, tensor, out);
    } else {
      Path member = out.scratch();
      Npy.write(job, tensor, member);
      members = Map.of(Objects.requireNonNullElse(named, DEFAULT_NAME), member);
    }
    boolean adds =
        named != null && job.anywhere(Files.exists(job.file()) && job.file().toFile().length() > 0);
    if (adds && ScipyReader.recognises(members(job))) {
      throw new BadFile("the file holds a sparse tensor, to which no array can be added");
    }
    job.onRoot(() -> pack(adds ? job.file() : null, members, out.path()));
  }

  private static void pack(@Nullable Path old, Map<String, Path> members, Path archive)
      throws IOException {
    try (FileChannel channel = FileChannel.open(archive, StandardOpenOption.WRITE);
        ZipOutputStream zip =
            new ZipOutputStream(
                new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 20))) {
      if (old != null) {
        copyOthers(old, members.keySet(), zip);
      }
      for (Map.Entry<String, Path> member : members.entrySet()) {
        zip.putNextEntry(storedEntry(member.getKey(), member.getValue()));
        Files.copy(member.getValue(), zip);
        zip.closeEntry();
      }
      zip.finish();
      zip.flush();
      channel.force(false);
    }
  }

  private static void copyOthers(Path old, Set<String> replaced, ZipOutputStream out)
      throws IOException {
    try (ZipFile zip = ZippedArray.open(old)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (replaced.stream()
            .noneMatch(name -> entry.getName().equals(name + ZippedArray.SUFFIX))) {
          out.putNextEntry(new ZipEntry(entry));
          try (InputStream in = zip.getInputStream(entry)) {
            in.transferTo(out);
          }
          out.closeEntry();
        }
      }
    }
  }

  /** Stored members let each rank skip to its part. */
  private static ZipEntry storedEntry(String name, Path content) throws IOException {
    ZipEntry entry = new ZipEntry(name + ZippedArray.SUFFIX);
    entry.setMethod(ZipEntry.STORED);
    entry.setTimeLocal(DATE);
    CRC32 checksum = new CRC32();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(content), checksum)) {
      entry.setSize(in.transferTo(OutputStream.nullOutputStream()));
    }
    entry.setCrc(checksum.getValue());
    return entry;
  }
}
