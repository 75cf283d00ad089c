package dev.tartan.io.internal.text;

import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts the lines that start within a range of bytes into blocks of bounded size. Ranges that tile a
 * file therefore share out its lines exactly. Not thread-safe.
 */
final class LineBlocks implements AutoCloseable {
  static final int LONGEST_LINE = 64 << 20;

  /** A block and what is parsed from it stay in a core's cache. */
  private static final int BLOCK_BYTES = 1 << 18;

  private final TextFile file;
  private final InputStream in;
  private final long start;
  private final long end;
  private final char quotedAfter;
  private byte[] carried = new byte[0];
  private long position;

  /** Prepares to read the lines that start in {@code [start, end)}. */
  LineBlocks(Body body, long start, long end) throws IOException {
    this.start = start;
    this.end = end;
    file = body.file();
    quotedAfter = body.quotedAfter();
    // Only reading on from the first line can tell which line breaks lie between quotes.
    position = quotedAfter != 0 ? body.start() : Math.max(body.start(), start - 1);
    in = file.openAt(position);
  }

  static BadFile lineTooLong() {
    return new BadFile(
        "a line is longer than the limit of 64 MiB, or a quote that opens here is never closed");
  }

  /** Returns the position of the next block. */
  long position() {
    return position;
  }

  /** Fills {@code block} and returns its position in the file, or -1 when no line is left. */
  long next(Cursor block) throws IOException {
    while (position < end) {
      long first = position;
      int length = fill(block, (first < start ? start : end) - first);
      if (length == 0) {
        break;
      }
      position += length;
      if (first >= start) {
        block.rewind(length);
        return first;
      }
    }
    return -1;
  }

  /**
   * Reads whole lines, none of which starts at or after {@code limit}, and returns their length.
   */
  private int fill(Cursor block, long limit) throws IOException {
    int filled = carried.length;
    System.arraycopy(carried, 0, block.reserve(filled), 0, filled);
    for (int wanted = BLOCK_BYTES; ; wanted *= 2) {
      int capacity = Math.max(wanted, filled);
      byte[] bytes = block.reserve(capacity);
      filled += in.readNBytes(bytes, filled, capacity - filled);
      int cut = cut(bytes, filled, limit, filled < capacity);
      if (cut >= 0) {
        carried = Arrays.copyOfRange(bytes, cut, filled);
        return cut;
      }
      if (wanted >= LONGEST_LINE) {
        throw lineTooLong().onLine(file.linesBefore(position) + 1);
      }
    }
  }

  /** Returns the first line start at or after the limit, else the last one, else -1. */
  private int cut(byte[] bytes, int filled, long limit, boolean atEndOfFile) {
    int last = -1;
    if (quotedAfter != 0) {
      boolean quoted = false;
      for (int at = 1; at < filled && last < limit; at++) {
        quoted ^= bytes[at - 1] == '"' && (quoted || at == 1 || opensQuote(bytes[at - 2]));
        last = !quoted && startsLine(bytes, at) ? at : last;
      }
    } else {
      for (long at = limit; at < filled && last < 0; at++) {
        last = startsLine(bytes, (int) at) ? (int) at : -1;
      }
      for (int at = (int) Math.min(limit, filled) - 1; at > 0 && last < 0; at--) {
        last = startsLine(bytes, at) ? at : -1;
      }
    }
    return atEndOfFile && last < limit ? filled : last;
  }

  /** Elsewhere in a cell a quote is just a character, as in 5" nails. */
  private boolean opensQuote(byte previous) {
    return previous == quotedAfter || previous == '"' || TextFile.isLineBreak(previous);
  }

  private static boolean startsLine(byte[] bytes, int at) {
    return bytes[at - 1] == '\n' || (bytes[at - 1] == '\r' && bytes[at] != '\n');
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
