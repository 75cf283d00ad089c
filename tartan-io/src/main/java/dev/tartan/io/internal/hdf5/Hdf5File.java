package dev.tartan.io.internal.hdf5;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ByteSource;
import io.jhdf.Constants;
import io.jhdf.Superblock;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.checksum.ChecksumUtils;
import io.jhdf.storage.HdfBackingStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The bytes of an HDF5 file, by the addresses that it uses. jHDF's B-trees and heaps read through
 * this, which refuses what lies outside the file before allocating for it.
 */
final class Hdf5File implements HdfBackingStorage {
  static final long NOWHERE = Constants.UNDEFINED_ADDRESS;

  private static final long SIGNATURE = 0x894844460D0A1A0AL;
  private static final long SMALLEST_USER_BLOCK = 512;

  private final Path path;
  private final FileChannel channel;
  private final long size;
  private final long base;
  private final Superblock superblock;
  private final Map<Long, Hdf5Object> groups = new HashMap<>();

  Hdf5File(Path path) throws IOException {
    this.path = path;
    channel = FileChannel.open(path);
    try {
      size = channel.size();
      base = findSignature();
      superblock = Superblock.readSuperblock(channel, base);
      // A block that was put in front later moves everything, whatever base the file states.
      long claimed = superblock.getEndOfFileAddress() - superblock.getBaseAddressByte() + base;
      if (claimed > size) {
        throw new BadFile(
            "it is cut off: its header claims " + claimed + " bytes, and it has " + size);
      }
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private long findSignature() throws IOException {
    for (long at = 0; at + Long.BYTES <= size; at = Math.max(SMALLEST_USER_BLOCK, 2 * at)) {
      if (source().bytes(at, Long.BYTES).order(BIG_ENDIAN).getLong() == SIGNATURE) {
        return at;
      }
    }
    throw new BadFile("it is not HDF5: it lacks that format's signature");
  }

  Path path() {
    return path;
  }

  ByteSource source() {
    return ByteSource.of(channel);
  }

  Hdf5Object root() {
    return object(
        superblock instanceof Superblock.SuperblockV0V1 old
            ? new SymbolTableEntry(this, old.getRootGroupSymbolTableAddress() - base)
                .getObjectHeaderAddress()
            : ((Superblock.SuperblockV2V3) superblock).getRootGroupObjectHeaderAddress());
  }

  /** Returns a header. That of a group is read once, as every path through it needs it. */
  Hdf5Object object(long address) {
    Hdf5Object known = groups.get(address);
    Hdf5Object object = known == null ? new Hdf5Object(this, address) : known;
    if (known == null && object.isGroup()) {
      groups.put(address, object);
    }
    return object;
  }

  /** Returns where {@code length} bytes at an address start in the file. */
  long position(long address, long length) {
    if (address < 0 || length < 0 || length > size - base - address) {
      throw new BadFile("it is cut off or damaged: a part of it lies beyond its end");
    }
    return base + address;
  }

  ByteBuffer read(long address, long length) {
    try {
      return source().bytes(position(address, length), length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads {@code length} bytes, and tests the checksum behind them. */
  ByteBuffer checked(long address, long length) {
    ByteBuffer bytes = read(address, length + Integer.BYTES);
    ChecksumUtils.validateChecksum(bytes);
    return bytes.rewind().limit((int) length);
  }

  long address(ByteBuffer bytes) {
    int width = getSizeOfOffsets();
    long address = unsigned(bytes, width);
    return width < Long.BYTES && address == (1L << (Byte.SIZE * width)) - 1 ? NOWHERE : address;
  }

  long length(ByteBuffer bytes) {
    return unsigned(bytes, getSizeOfLengths());
  }

  static long unsigned(ByteBuffer bytes, int width) {
    return Utils.readBytesAsUnsignedLong(bytes, width);
  }

  static int unsignedByte(ByteBuffer bytes) {
    return Byte.toUnsignedInt(bytes.get());
  }

  /** Passes the next bytes, and returns them. */
  static ByteBuffer take(ByteBuffer bytes, long count) {
    ByteBuffer part = bytes.slice(bytes.position(), Math.toIntExact(count)).order(LITTLE_ENDIAN);
    bytes.position(bytes.position() + part.limit());
    return part;
  }

  static BadFile damaged(String fault) {
    return new BadFile("it is damaged: " + fault);
  }

  @Override
  public ByteBuffer readBufferFromAddress(long address, int length) {
    return read(address, length);
  }

  @Override
  public ByteBuffer map(long address, long length) {
    return read(address, length);
  }

  @Override
  public ByteBuffer mapNoOffset(long position, long length) {
    return read(position - base, length);
  }

  @Override
  public long getUserBlockSize() {
    return base;
  }

  @Override
  public Superblock getSuperblock() {
    return superblock;
  }

  @Override
  public FileChannel getFileChannel() {
    return channel;
  }

  @Override
  public int getSizeOfOffsets() {
    return superblock.getSizeOfOffsets();
  }

  @Override
  public int getSizeOfLengths() {
    return superblock.getSizeOfLengths();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public boolean inMemory() {
    return false;
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException _) {
      // Nothing was written, so nothing is lost.
    }
  }
}
