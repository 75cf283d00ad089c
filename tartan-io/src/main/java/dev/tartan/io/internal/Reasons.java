package dev.tartan.io.internal;

import dev.tartan.array.OutOfNativeMemoryException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CancellationException;
import java.util.zip.ZipException;

/** Puts a failure into words for someone who has the file, not the stack trace. */
public final class Reasons {
  private Reasons() {}

  static boolean concernsFile(RuntimeException failure) {
    return failure instanceof BadFile
        || failure instanceof UncheckedIOException
        || failure instanceof OutOfNativeMemoryException;
  }

  /** Reads the file that is being replaced, whose damage is no fault of the program. */
  public static <T> T inOldFile(FileJob.Call<T> reading) {
    try {
      return reading.call();
    } catch (IOException | RuntimeException | StackOverflowError fault) {
      throw new BadFile(of(fault));
    }
  }

  static String of(Throwable failure) {
    return switch (failure) {
      case CancellationException interrupt -> throw interrupt;
      case BadFile bad -> (bad.line() > 0 ? "line " + bad.line() + ": " : "") + bad.reason();
      case UncheckedIOException wrapper when wrapper.getCause() != null -> of(wrapper.getCause());
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException system when system.getReason() != null -> system.getReason();
      case EOFException _ -> "it is cut off: its data ends early";
      case ZipException zip ->
          "it is damaged, cut off or not compressed as its name says (" + zip.getMessage() + ")";
      case IOException _, OutOfNativeMemoryException _ -> oneLine(failure);
      case OutOfMemoryError _ -> "it is damaged, or needs more than the Java heap holds";
      case IndexOutOfBoundsException _, BufferUnderflowException _, StackOverflowError _ ->
          "it is damaged: a size or position in it leads astray";
      // The libraries that decode a format trust it, so damage can surface as anything.
      default ->
          failure.getCause() != null
              ? of(failure.getCause())
              : "it is damaged, or not of the format that its name says (" + oneLine(failure) + ")";
    };
  }

  private static String oneLine(Throwable failure) {
    String text = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return text.replaceAll("\\p{C}+", " ");
  }
}
