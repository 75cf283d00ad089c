package dev.tartan.array;

/** Thrown, before anything is allocated, for an array that cannot fit. Tartan stays usable. */
public final class OutOfNativeMemoryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes the exception with a message that names the bytes needed and the bytes there are. */
  public OutOfNativeMemoryException(String message) {
    super(message);
  }
}
