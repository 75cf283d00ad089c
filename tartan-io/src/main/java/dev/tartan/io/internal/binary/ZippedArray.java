package dev.tartan.io.internal.binary;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** One {@code .npy} member of an archive, read from front to back. */
final class ZippedArray implements ByteSource, AutoCloseable {
  static final String SUFFIX = ".npy";

  private final ZipEntry entry;
  private final InputStream in;
  private final @Nullable CRC32 checksum;
  private final NpyHeader header;
  private final StreamSource data;

  /**
   * Opens a member.
   *
   * @param verifies whether this reader reads all of it to test the checksum; one rank suffices
   */
  ZippedArray(ZipFile zip, String name, boolean verifies) throws IOException {
    ZipEntry found = zip.getEntry(name + SUFFIX);
    if (found == null) {
      throw new BadFile("it lacks the member '" + name + "'");
    }
    entry = found;
    checksum = verifies ? new CRC32() : null;
    InputStream member = zip.getInputStream(entry);
    in = checksum == null ? member : new CheckedInputStream(member, checksum);
    header = NpyHeader.read(in);
    data = new StreamSource(in, header.length());
  }

  NpyHeader header() {
    return header;
  }

  StoredArray array() {
    long most =
        entry.getCompressedSize()
            * (entry.getMethod() == ZipEntry.STORED ? 1 : StreamSource.BEST_DEFLATE_RATIO);
    return header.array().within(Math.min(entry.getSize(), most));
  }

  Strided slice(int axis, long from, long to, DType dtype) {
    return ArrayReader.slice(this, array(), axis, from, to, dtype);
  }

  /** Returns the first bytes of the data, whatever their type. */
  byte[] bytes(int most) throws IOException {
    return in.readNBytes(most);
  }

  @Override
  public void read(long from, MemorySegment into) throws IOException {
    data.read(from, into);
  }

  @Override
  public boolean isSeekable() {
    return false;
  }

  @Override
  public void close() throws IOException {
    try (in) {
      if (checksum != null) {
        in.transferTo(OutputStream.nullOutputStream());
        if (checksum.getValue() != entry.getCrc()) {
          throw new BadFile("it is damaged: the checksum of '" + entry.getName() + "' is wrong");
        }
      }
    }
  }
}
