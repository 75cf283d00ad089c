package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.Tensor;
import dev.tartan.io.internal.binary.Npy;
import dev.tartan.io.internal.binary.Npz;
import dev.tartan.io.internal.hdf5.Hdf5Reader;
import dev.tartan.io.internal.hdf5.Hdf5Writer;
import dev.tartan.io.internal.table.Tables;
import dev.tartan.io.internal.text.Frostt;
import dev.tartan.io.internal.text.MatrixMarket;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats, their extensions, and the classes that read and write each. */
public enum Format {
  NPY("npy"),
  NPZ("npz"),
  MATRIX_MARKET("mtx mm"),
  FROSTT("tns"),
  CSV("csv"),
  TSV("tsv"),
  SPACED("txt dat"),
  HDF5("h5 hdf5 hdf he5 nc nc4");

  private final String extensions;

  Format(String extensions) {
    this.extensions = extensions;
  }

  public static Format named(String extension) {
    return withExtension(extension.toLowerCase(Locale.ROOT).replaceFirst("^\\.", ""))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no format '" + extension + "'; the formats are " + allExtensions()));
  }

  static Optional<Format> withExtension(String extension) {
    return Arrays.stream(values())
        .filter(format -> List.of(format.extensions.split(" ", -1)).contains(extension))
        .findFirst();
  }

  static String allExtensions() {
    return Arrays.stream(values()).map(format -> format.extensions).collect(joining(" "));
  }

  boolean isContainer() {
    return this == NPZ || this == HDF5;
  }

  boolean isText() {
    return this != NPY && !isContainer();
  }

  /** Whether the option has a say in how this format is read. */
  boolean takes(Option<?> option) {
    return List.of(Option.FORMAT, Option.DTYPE).contains(option)
        || switch (this) {
          case NPY, NPZ, HDF5 -> false;
          case MATRIX_MARKET -> option.equals(Option.INDEX_BASE);
          case FROSTT -> List.of(Option.INDEX_BASE, Option.SHAPE, Option.VALUES).contains(option);
          case CSV, TSV, SPACED -> true;
        };
  }

  Tensor read(FileJob job) {
    return switch (this) {
      case NPY -> Npy.read(job);
      case NPZ -> Npz.read(job);
      case MATRIX_MARKET -> MatrixMarket.read(job);
      case FROSTT -> Frostt.read(job);
      case CSV, TSV, SPACED -> Tables.read(job);
      case HDF5 -> Hdf5Reader.read(job);
    };
  }

  void write(FileJob job, Tensor tensor, AtomicFile out) {
    switch (this) {
      case NPY -> Npy.write(job, tensor, out.path());
      case NPZ -> Npz.write(job, tensor, out);
      case MATRIX_MARKET -> MatrixMarket.write(job, tensor, out.path());
      case FROSTT -> Frostt.write(job, tensor, out.path());
      case CSV -> Tables.write(job, tensor, out.path(), ',');
      case TSV -> Tables.write(job, tensor, out.path(), '\t');
      case SPACED -> Tables.write(job, tensor, out.path(), ' ');
      case HDF5 -> Hdf5Writer.write(job, tensor, out.path());
    }
  }

  List<Entry> entries(FileJob job) {
    return switch (this) {
      case NPZ -> Npz.entries(job);
      case HDF5 -> Hdf5Reader.entries(job);
      case NPY, MATRIX_MARKET, FROSTT, CSV, TSV, SPACED -> List.of();
    };
  }
}
