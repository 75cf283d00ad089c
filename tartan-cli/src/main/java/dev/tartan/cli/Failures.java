package dev.tartan.cli;

import dev.tartan.array.OutOfNativeMemoryException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Tells failures that the user can mend, which get one line, from faults in Tartan. */
final class Failures {
  static final int STATUS = 1;

  private Failures() {}

  /** Says whether the message alone explains {@code failure}. All ranks throw these together. */
  static boolean isBadInput(Throwable failure) {
    return failure instanceof IllegalArgumentException
        || failure instanceof UncheckedIOException
        || failure instanceof IOException
        || failure instanceof OutOfNativeMemoryException;
  }

  /** Prints the failure and returns the exit status. */
  static int report(Throwable failure) {
    System.err.println("tartan: " + (isBadInput(failure) ? failure.getMessage() : failure));
    if (Boolean.getBoolean("tartan.debug")) {
      failure.printStackTrace();
    }
    return STATUS;
  }
}
