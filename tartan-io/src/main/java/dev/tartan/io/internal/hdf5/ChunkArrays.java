package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.NOWHERE;
import static dev.tartan.io.internal.hdf5.Hdf5File.take;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsignedByte;

import java.nio.ByteBuffer;

/**
 * The fixed and extensible arrays that index chunks by their number. jHDF's own lose their place at
 * the first chunk or page that was never written.
 */
final class ChunkArrays {
  private final Hdf5File file;
  private final Visitor visitor;
  private final int addressBytes;

  /** A block's signature, version, class and the address of its header. */
  private final int prefixBytes;

  private int entryBytes;
  private long pageLength;

  /** Takes each chunk that was written. */
  interface Visitor {
    /** The size is -1 for a chunk without filters. */
    void accept(long number, long address, long size, int skippedFilters);
  }

  ChunkArrays(Hdf5File file, Visitor visitor) {
    this.file = file;
    this.visitor = visitor;
    addressBytes = file.getSizeOfOffsets();
    prefixBytes = 6 + addressBytes;
  }

  void readFixed(long address) {
    ByteBuffer header =
        file.checked(address, 8 + file.getSizeOfLengths() + addressBytes).position(6);
    entryBytes = unsignedByte(header);
    pageLength = 1L << unsignedByte(header);
    long length = file.length(header);
    long block = file.address(header);
    if (block == NOWHERE) {
      return;
    }
    if (length <= pageLength) {
      entries(
          file.checked(block, prefixBytes + length * entryBytes).position(prefixBytes), 0, length);
    } else {
      long bitmapBytes = Math.ceilDiv(Math.ceilDiv(length, pageLength), Byte.SIZE);
      ByteBuffer start = file.checked(block, prefixBytes + bitmapBytes).position(prefixBytes);
      pages(block + start.limit() + Integer.BYTES, 0, length, start.slice(), 0);
    }
  }

  /** Its data blocks come in groups, whose blocks and numbers of blocks double in turn. */
  void readExtensible(long address) {
    int lengthBytes = file.getSizeOfLengths();
    ByteBuffer header = file.checked(address, 12 + 6L * lengthBytes + addressBytes).position(6);
    entryBytes = unsignedByte(header);
    int indexBits = unsignedByte(header);
    int direct = unsignedByte(header);
    int shortestBlock = unsignedByte(header);
    int fewestPointers = unsignedByte(header);
    pageLength = 1L << unsignedByte(header);
    long indexAddress = file.address(header.position(12 + 6 * lengthBytes));
    if (indexAddress == NOWHERE) {
      return;
    }
    int groups = 1 + indexBits - Integer.numberOfTrailingZeros(shortestBlock);
    int inlineGroups = 2 * Integer.numberOfTrailingZeros(fewestPointers);
    long pointers = 2L * (fewestPointers - 1) + groups - inlineGroups;
    ByteBuffer index =
        file.checked(
            indexAddress, prefixBytes + (long) direct * entryBytes + pointers * addressBytes);
    entries(index.position(prefixBytes), 0, direct);
    int blockPrefix = prefixBytes + Math.ceilDiv(indexBits, Byte.SIZE);
    long first = direct;
    for (int group = 0; group < groups; group++) {
      long blocks = 1L << (group / 2);
      long length = (1L << ((group + 1) / 2)) * shortestBlock;
      if (group < inlineGroups) {
        dataBlocks(index, 0, blockPrefix, first, blocks, length);
      } else {
        long secondary = file.address(index);
        if (secondary != NOWHERE) {
          long bitmapBytes =
              length > pageLength ? blocks * Math.ceilDiv(length / pageLength, Byte.SIZE) : 0;
          ByteBuffer list =
              file.checked(secondary, blockPrefix + bitmapBytes + blocks * addressBytes);
          dataBlocks(list.position(blockPrefix), bitmapBytes, blockPrefix, first, blocks, length);
        }
      }
      first += blocks * length;
    }
  }

  private void dataBlocks(
      ByteBuffer list, long bitmapBytes, int prefix, long first, long blocks, long length) {
    ByteBuffer bitmap = take(list, bitmapBytes);
    for (long block = 0; block < blocks; block++) {
      long address = file.address(list);
      long start = first + block * length;
      if (address != NOWHERE && length > pageLength) {
        pages(
            address + prefix + Integer.BYTES, start, length, bitmap, block * (length / pageLength));
      } else if (address != NOWHERE) {
        entries(
            file.checked(address, prefix + length * entryBytes).position(prefix), start, length);
      }
    }
  }

  private void pages(long address, long first, long length, ByteBuffer written, long firstBit) {
    for (long page = 0; page * pageLength < length; page++) {
      long bit = firstBit + page;
      if ((written.get((int) (bit / Byte.SIZE)) & 0x80 >> bit % Byte.SIZE) != 0) {
        long count = Math.min(pageLength, length - page * pageLength);
        long start = address + page * (pageLength * entryBytes + Integer.BYTES);
        entries(file.checked(start, count * entryBytes), first + page * pageLength, count);
      }
    }
  }

  private void entries(ByteBuffer bytes, long first, long count) {
    boolean isFiltered = entryBytes > addressBytes;
    for (long i = 0; i < count; i++) {
      long address = file.address(bytes);
      long size =
          isFiltered ? Hdf5File.unsigned(bytes, entryBytes - addressBytes - Integer.BYTES) : -1;
      int skippedFilters = isFiltered ? bytes.getInt() : 0;
      if (address != NOWHERE) {
        visitor.accept(first + i, address, size, skippedFilters);
      }
    }
  }
}
