package dev.tartan.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Compiled source files, one in each file of a folder. An entry that is stale, damaged or cannot be
 * written costs a compilation and nothing else.
 */
final class CompileCache {
  static final long MOST_BYTES = 64 << 20;

  /** What an entry counts for at least, which bounds their number too. */
  private static final long LEAST_ENTRY_BYTES = 64 << 10;

  private static final String FORMAT = "1";
  private static final String LOCKS = "locks";

  /** A process that was stopped while it compiled must not hold up the others for ever. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path folder;
  private final long mostBytes;

  CompileCache(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  /** The unit for {@code key}. Of the processes that lack it together, one compiles. */
  synchronized Unit get(String key, Supplier<Unit> compile) {
    byte[] label = (FORMAT + key).getBytes(UTF_8);
    int id = checksum(label, label.length);
    Path entry = folder.resolve(Integer.toHexString(id));
    Unit unit = read(entry, label);
    if (unit != null) {
      return unit;
    }
    try (FileChannel locks =
        FileChannel.open(Files.createDirectories(folder).resolve(LOCKS), CREATE, WRITE)) {
      awaitTurn(locks, id);
      unit = read(entry, label);
      if (unit == null) {
        unit = compile.get();
        write(entry, label, unit);
        evict();
      }
      return unit;
    } catch (IOException unwritable) {
      return unit != null ? unit : compile.get();
    }
  }

  /** Each entry has a byte of the lock file. Closing the channel frees it, as dying does. */
  private static void awaitTurn(FileChannel locks, int id) {
    long start = System.nanoTime();
    try {
      while (locks.tryLock(id >>> 1, 1, false) == null
          && System.nanoTime() - start < PATIENCE.toNanos()) {
        LockSupport.parkNanos(10_000_000);
      }
    } catch (IOException ignored) {
      // Without locks, as on some cluster file systems, each process compiles for itself.
    }
  }

  private static @Nullable Unit read(Path entry, byte[] label) {
    try {
      byte[] bytes = Files.readAllBytes(entry);
      int end = bytes.length - Integer.BYTES;
      if (end <= 0 || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
        return null;
      }
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      Unit unit = Arrays.equals(Unit.bytes(in), label) ? Unit.read(in) : null;
      if (unit == null || !unit.isCurrent()) {
        return null;
      }
      boolean _ = entry.toFile().setLastModified(System.currentTimeMillis());
      return unit;
    } catch (IOException absent) {
      return null;
    }
  }

  private void write(Path entry, byte[] label, Unit unit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    Unit.write(label, out);
    unit.write(out);
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    // A temporary file is its owner's alone, as befits one that holds sources.
    Path partial = Files.createTempFile(folder, null, null);
    try {
      Files.move(Files.write(partial, bytes.toByteArray()), entry, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** Removes the entries that were used longest ago. */
  private void evict() {
    record Dated(File file, long millis) {}
    List<Dated> newestFirst =
        Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
            .filter(file -> !file.getName().equals(LOCKS))
            .map(file -> new Dated(file, file.lastModified()))
            .sorted(Comparator.comparingLong(Dated::millis).reversed())
            .toList();
    long kept = 0;
    for (Dated entry : newestFirst) {
      kept += Math.max(LEAST_ENTRY_BYTES, entry.file.length());
      if (kept > mostBytes) {
        boolean _ = entry.file.delete();
      }
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
