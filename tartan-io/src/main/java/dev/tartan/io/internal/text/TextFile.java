package dev.tartan.io.internal.text;

import dev.tartan.io.internal.FileJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** The bytes of a text file, plain or gzipped. Positions count uncompressed bytes. */
public record TextFile(Path path, boolean gzipped) {
  private static final int BUFFER_BYTES = 1 << 16;

  public static TextFile of(FileJob job) {
    return new TextFile(job.file(), job.location().isGzipped());
  }

  /** Opens the text at {@code position}. Gzipped text has to be inflated up to there. */
  InputStream openAt(long position) throws IOException {
    FileChannel channel = FileChannel.open(path);
    try {
      if (!gzipped) {
        return Channels.newInputStream(channel.position(position));
      }
      InputStream text = new GZIPInputStream(Channels.newInputStream(channel), BUFFER_BYTES);
      byte[] passed = new byte[BUFFER_BYTES];
      for (long left = position; left > 0; left -= passed.length) {
        text.readNBytes(passed, 0, (int) Math.min(left, passed.length));
      }
      return text;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Returns the length of the text. Gzipped text has to be inflated for it. */
  long length() throws IOException {
    if (!gzipped) {
      return Files.size(path);
    }
    try (InputStream text = openAt(0)) {
      return text.transferTo(OutputStream.nullOutputStream());
    }
  }

  /** Counts the lines that end before {@code position}. Only error messages pay for this. */
  long linesBefore(long position) throws IOException {
    long lines = 0;
    byte previous = 0;
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream text = openAt(0)) {
      for (long left = position; left > 0; left -= buffer.length) {
        int length = text.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
        for (int i = 0; i < length; i++) {
          lines += endsLine(previous, buffer[i]) ? 1 : 0;
          previous = buffer[i];
        }
      }
    }
    return lines;
  }

  /** A line ends with LF, CR or CRLF; the pair counts at its CR. */
  static boolean endsLine(byte previous, byte current) {
    return current == '\r' || (current == '\n' && previous != '\r');
  }

  static boolean isLineBreak(int character) {
    return character == '\n' || character == '\r';
  }
}
