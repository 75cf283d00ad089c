package dev.tartan.io.internal;

import java.io.EOFException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;

/** Puts a failure into words for someone who has the file, not the stack trace. */
final class Reasons {
  private Reasons() {}

  static String of(Throwable failure) {
    return switch (failure) {
      case BadFile bad -> (bad.line() > 0 ? "line " + bad.line() + ": " : "") + bad.reason();
      case UncheckedIOException wrapper when wrapper.getCause() != null -> of(wrapper.getCause());
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException system when system.getReason() != null -> system.getReason();
      case EOFException _ -> "it is cut off: its data ends early";
      case ZipException zip ->
          "it is damaged, cut off or not compressed as its name says (" + zip.getMessage() + ")";
      default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
    };
  }
}
