package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.io.internal.binary.Npy;
import dev.tartan.io.internal.binary.Npz;
import dev.tartan.io.internal.binary.NpzWriter;
import dev.tartan.io.internal.binary.Safetensors;
import dev.tartan.io.internal.binary.SafetensorsWriter;
import dev.tartan.io.internal.hdf5.Hdf5;
import dev.tartan.io.internal.hdf5.Hdf5Writer;
import dev.tartan.io.internal.matlab.Matlab;
import dev.tartan.io.internal.matlab.MatlabWriter;
import dev.tartan.io.internal.netcdf.ClassicNetcdf;
import dev.tartan.io.internal.parquet.Parquet;
import dev.tartan.io.internal.parquet.ParquetWriter;
import dev.tartan.io.internal.table.Tables;
import dev.tartan.io.internal.text.Frostt;
import dev.tartan.io.internal.text.MatrixMarket;
import dev.tartan.io.internal.zarr.Zarr;
import dev.tartan.io.internal.zarr.ZarrWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The formats, their extensions, and the classes that read and write each. */
public enum Format {
  NPY("npy"),
  NPZ("npz"),
  MATRIX_MARKET("mtx mm"),
  FROSTT("tns"),
  CSV("csv"),
  TSV("tsv"),
  SPACED("txt dat"),
  HDF5("h5 hdf5 hdf he5 nc nc4 cdf"),
  ZARR("zarr"),
  SAFETENSORS("safetensors"),
  PARQUET("parquet pq"),
  MATLAB("mat");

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
    return this != NPY && !isText();
  }

  boolean mayBeDirectory() {
    return this == ZARR || this == PARQUET;
  }

  void requireContainer() {
    if (!isContainer()) {
      throw holdsOne();
    }
  }

  private static BadFile holdsOne() {
    return new BadFile(
        "this format holds one tensor; .npz, .h5, .zarr, .safetensors and .mat hold several");
  }

  boolean holdsTiles() {
    return List.of(NPZ, HDF5, SAFETENSORS).contains(this);
  }

  void requireStorage(Tensor tensor) {
    if (Tiled.isTiled(tensor) && !holdsTiles()) {
      throw new BadFile(
          "only .npz, .h5 and .safetensors hold a tiled tensor; call toDense() on it first");
    }
  }

  boolean isText() {
    return List.of(MATRIX_MARKET, FROSTT, CSV, TSV, SPACED).contains(this);
  }

  /** Whether the option has a say in how this format is read or written. */
  boolean takes(Option<?> option) {
    return List.of(Option.FORMAT, Option.DTYPE).contains(option)
        || switch (this) {
          case NPY, NPZ, SAFETENSORS, MATLAB -> false;
          case ZARR -> option.equals(Option.UNPACK) || option.isForWriting();
          case PARQUET -> option.equals(Option.COLUMNS);
          case HDF5 -> option.equals(Option.UNPACK);
          case MATRIX_MARKET -> option.equals(Option.INDEX_BASE);
          case FROSTT -> List.of(Option.INDEX_BASE, Option.SHAPE, Option.VALUES).contains(option);
          case CSV, TSV, SPACED -> !option.equals(Option.UNPACK) && !option.isForWriting();
        };
  }

  Tensor read(FileJob job) {
    return switch (this) {
      case MATRIX_MARKET -> MatrixMarket.read(job);
      case FROSTT -> Frostt.read(job);
      case CSV, TSV, SPACED -> Tables.read(job);
      default -> withMember(job, member -> member.read(job));
    };
  }

  Tensor map(FileJob job) {
    if (isText()) {
      throw Mapping.refusal("it is text");
    }
    return withMember(job, member -> Mapping.of(job, member));
  }

  private Tensor withMember(FileJob job, Function<Member, Tensor> use) {
    return this == NPY
        ? use.apply(job.agree(() -> Npy.open(job.file())))
        : Containers.withMember(job, use);
  }

  /** Not collective. */
  Container open(FileJob job) throws IOException {
    return switch (this) {
      case NPZ -> new TiledEntries(new Npz(job.file()));
      case HDF5 ->
          ClassicNetcdf.recognises(job.file())
              ? new ClassicNetcdf(job.file())
              : new TiledEntries(new Hdf5(job.file()));
      case ZARR -> new Zarr(job.file());
      case SAFETENSORS -> new TiledEntries(new Safetensors(job.file()));
      case PARQUET -> new Parquet(job.file(), job.settings());
      case MATLAB -> Matlab.open(job.file());
      default -> throw new IllegalStateException(this + " is no container");
    };
  }

  void write(FileJob job, Tensor tensor) {
    String entry = job.location().entry();
    switch (this) {
      case NPY -> AtomicFile.replace(job, out -> Npy.write(job, tensor, out.path()));
      case MATRIX_MARKET ->
          AtomicFile.replace(job, out -> MatrixMarket.write(job, tensor, out.path()));
      case FROSTT -> AtomicFile.replace(job, out -> Frostt.write(job, tensor, out.path()));
      case CSV -> AtomicFile.replace(job, out -> Tables.write(job, tensor, out.path(), ','));
      case TSV -> AtomicFile.replace(job, out -> Tables.write(job, tensor, out.path(), '\t'));
      case SPACED -> AtomicFile.replace(job, out -> Tables.write(job, tensor, out.path(), ' '));
      case PARQUET -> AtomicFile.replace(job, out -> ParquetWriter.write(job, tensor, out.path()));
      case NPZ -> write(job, Checkpoint.ofOne(tensor, entry, "arr_0"));
      case ZARR -> write(job, Checkpoint.ofOne(tensor, entry, ""));
      default -> write(job, Checkpoint.ofOne(tensor, entry, "data"));
    }
  }

  void write(FileJob job, Checkpoint checkpoint) {
    switch (this) {
      case ZARR -> ZarrWriter.write(job, checkpoint.asTree());
      case SAFETENSORS ->
          AtomicFile.replace(
              job,
              out -> SafetensorsWriter.write(job, TiledEntries.asArrays(checkpoint), out.path()));
      case NPZ ->
          AtomicFile.replace(
              job, out -> NpzWriter.write(job, TiledEntries.asArrays(checkpoint), out));
      case HDF5 ->
          AtomicFile.replace(
              job,
              out -> Hdf5Writer.write(job, TiledEntries.asArrays(checkpoint.asTree()), out.path()));
      case MATLAB ->
          AtomicFile.replace(job, out -> MatlabWriter.write(job, checkpoint, out.path()));
      default -> throw holdsOne();
    }
  }

  void checkWritable(FileJob job) {
    if (this == ZARR) {
      ZarrWriter.checkWritable(job);
    } else {
      new AtomicFile(job).close();
    }
  }
}
