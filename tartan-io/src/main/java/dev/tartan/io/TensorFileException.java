package dev.tartan.io;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A file could not be read or written. Every rank throws this together, with the same message,
 * which names the file, the line where there is one, and the cause. The world stays usable.
 */
public final class TensorFileException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception; {@link TensorFiles} does this, and its callers seldom need to. */
  public TensorFileException(String message) {
    super(message, new IOException(message));
  }
}
