package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.io.internal.AtomicFile;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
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
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** All ranks write an archive's members as files of their own, and rank 0 packs those. */
public final class NpzWriter {
  /** A fixed date makes equal tensors give equal files. */
  private static final LocalDateTime DATE = LocalDateTime.of(1980, 1, 2, 0, 0);

  private NpzWriter() {}

  /** Collective. */
  public static void write(FileJob job, Checkpoint checkpoint, AtomicFile out) {
    Map<String, Path> members = new LinkedHashMap<>();
    Tensor first = checkpoint.tensors().firstEntry().getValue();
    if (first.isSparse() && checkpoint.place() == null && !checkpoint.isGroup()) {
      members.putAll(ScipyWriter.write(job, first, out));
    } else {
      checkpoint
          .tensors()
          .forEach(
              (name, tensor) -> {
                Path member = out.scratch();
                Npy.write(job, tensor, member);
                members.put(name, member);
              });
    }
    Path old = checkpoint.addsTo(job) ? job.file() : null;
    job.onRoot(() -> pack(old, checkpoint, members, out.path()));
  }

  private static void pack(
      @Nullable Path old, Checkpoint checkpoint, Map<String, Path> members, Path archive)
      throws IOException {
    try (FileChannel channel = FileChannel.open(archive, StandardOpenOption.WRITE);
        ZipOutputStream zip =
            new ZipOutputStream(
                new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 20))) {
      if (old != null) {
        copyOthers(old, checkpoint, zip);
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

  private static void copyOthers(Path old, Checkpoint checkpoint, ZipOutputStream out)
      throws IOException {
    try (Npz archive = new Npz(old)) {
      if (archive.isSparse()) {
        throw new BadFile("the file holds a sparse tensor, to which no array can be added");
      }
      ZipFile zip = archive.zip();
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        if (!name.endsWith(ZippedArray.SUFFIX)
            || checkpoint.keeps(name.replaceFirst("\\.npy$", ""))) {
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
