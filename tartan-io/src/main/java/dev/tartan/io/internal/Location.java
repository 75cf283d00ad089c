package dev.tartan.io.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file and perhaps one entry in it, as {@code FILE:name} spells them. */
public record Location(Path file, @Nullable String entry) {
  private static final String GZIP = ".gz";

  /**
   * Splits a path at the first colon that follows a container's name. Only the spelling counts, so
   * that all ranks agree.
   */
  public static Location of(Path path, @Nullable Format stated) {
    String text = path.toString();
    for (int colon = text.indexOf(':'); colon >= 0; colon = text.indexOf(':', colon + 1)) {
      Path file = path.getFileSystem().getPath(text.substring(0, colon));
      Optional<Format> format =
          Optional.ofNullable(stated).or(() -> new Location(file, null).format());
      if (format.filter(Format::isContainer).isPresent()) {
        return new Location(file, colon + 1 < text.length() ? text.substring(colon + 1) : null);
      }
    }
    Location plain = new Location(path, null);
    return stated == null && plain.format().isEmpty() ? insideStore(path).orElse(plain) : plain;
  }

  /** The entries of a Zarr store are directories, so {@code a.zarr/x} spells {@code a.zarr:x}. */
  private static Optional<Location> insideStore(Path path) {
    for (Path store = path.getParent(); store != null; store = store.getParent()) {
      if (new Location(store, null).format().equals(Optional.of(Format.ZARR))) {
        String entry = store.relativize(path).toString();
        return Optional.of(
            new Location(store, entry.replace(path.getFileSystem().getSeparator(), "/")));
      }
    }
    return Optional.empty();
  }

  public boolean isGzipped() {
    return lowerCaseName().endsWith(GZIP);
  }

  /** Returns the format that the extension, before any {@code .gz}, names. */
  Optional<Format> format() {
    String name = lowerCaseName();
    String plain = isGzipped() ? name.substring(0, name.length() - GZIP.length()) : name;
    int dot = plain.lastIndexOf('.');
    return dot < 0 ? Optional.empty() : Format.withExtension(plain.substring(dot + 1));
  }

  /** Returns the stated format or the extension's, refusing a name that has none. */
  Format requireFormat(Optional<Format> stated, boolean isWrite) {
    Format format =
        stated
            .or(this::format)
            .orElseThrow(
                () ->
                    new BadFile(
                        "its name ends in none of the known extensions, "
                            + Format.allExtensions()
                            + (isWrite ? "" : "; name its format with " + Option.FORMAT)));
    if (isGzipped() && !format.isText()) {
      throw new BadFile("only text formats take .gz" + (isWrite ? "" : "; unpack it with gunzip"));
    }
    return format;
  }

  /** Returns the file's size, refusing what ranks cannot read in parts. */
  long size(Settings settings) throws IOException {
    if (Files.isDirectory(file)
        && settings
            .get(Option.FORMAT)
            .or(this::format)
            .filter(Format::mayBeDirectory)
            .isPresent()) {
      return 0;
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadFile(
          Files.isDirectory(file)
              ? "it is a directory; for a Zarr store or a Parquet table, see " + Option.FORMAT
              : "it is a pipe or a device; save it as a file first");
    }
    return Files.size(file);
  }

  private String lowerCaseName() {
    return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return entry == null ? file.toString() : file + ":" + Entry.printable(entry);
  }
}
