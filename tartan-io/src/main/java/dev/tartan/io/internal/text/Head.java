package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.io.internal.BadFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the top of a text file line by line, to find its header and where its body starts. */
public final class Head implements AutoCloseable {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final Pattern WORD_GAP = Pattern.compile("\\s+");

  private final InputStream in;
  private long position;
  private long lines;

  /**
   * One line without its line break.
   *
   * @param number counted from 1
   * @param start the position of its first byte
   * @param end the position of the next line's first byte
   */
  public record Line(long number, long start, long end, String text) {
    /** Returns the words before any comment. */
    List<String> words() {
      return WORD_GAP
          .splitAsStream(text.strip())
          .takeWhile(word -> !word.isEmpty() && !Cursor.startsComment(word.charAt(0)))
          .toList();
    }

    /** Whether this is blank or starts with {@code #} or {@code %}. */
    public boolean isRemark() {
      String content = text.stripLeading();
      return content.isEmpty() || Cursor.startsComment(content.charAt(0));
    }

    /** Returns the words as numbers that are not negative. */
    long[] sizes() {
      try {
        long[] sizes = words().stream().mapToLong(Numbers::integer).toArray();
        if (Arrays.stream(sizes).anyMatch(size -> size < 0)) {
          throw new BadFile("a size is negative");
        }
        return sizes;
      } catch (BadFile bad) {
        throw fault("expected sizes, but " + bad.reason());
      }
    }

    /** Refuses a body that has another number of entries than this line promises. */
    void requireEntries(long promised, long found) {
      if (found != promised) {
        throw fault(
            "this line promises %d entries, but %s %d"
                .formatted(
                    promised,
                    found < promised ? "the file is cut off after" : "the file has",
                    found));
      }
    }

    public BadFile fault(String reason) {
      return new BadFile(number, reason);
    }
  }

  public Head(TextFile file) throws IOException {
    in = new BufferedInputStream(file.openAt(0));
  }

  /** Returns the next line, or null at the end of the file. */
  public @Nullable Line next() throws IOException {
    if (position == 0) {
      skip(BYTE_ORDER_MARK);
    }
    long start = position;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int next = in.read();
    if (next < 0) {
      return null;
    }
    lines++;
    for (; next >= 0 && !TextFile.isLineBreak(next); next = in.read()) {
      if (next == 0 && lines == 1) {
        throw new BadFile(
            1, "this is not UTF-8 text: it is binary, compressed or UTF-16. Save it as UTF-8");
      }
      if (bytes.size() == LineBlocks.LONGEST_LINE) {
        throw LineBlocks.lineTooLong().onLine(lines);
      }
      bytes.write(next);
    }
    position += bytes.size() + (next < 0 ? 0 : 1);
    if (next == '\r') {
      skip(new byte[] {'\n'});
    }
    return new Line(lines, start, position, bytes.toString(UTF_8));
  }

  /** Returns the next line that is no remark, or null, and shows those it passes to the stamp. */
  @Nullable Line nextContent(Stamp stamp) throws IOException {
    Line line = next();
    for (; line != null && line.isRemark(); line = next()) {
      stamp.see(line);
    }
    return line;
  }

  /** Returns the position of the first byte not yet read. */
  public long position() {
    return position;
  }

  private void skip(byte[] expected) throws IOException {
    in.mark(expected.length);
    if (Arrays.equals(in.readNBytes(expected.length), expected)) {
      position += expected.length;
    } else {
      in.reset();
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
