package dev.tartan.cli;

import dev.tartan.io.WriteOptions;
import picocli.CommandLine.Option;

/** The options of every command that writes a file. */
final class WriteFlags {
  private WriteOptions options = WriteOptions.defaults();

  WriteOptions options() {
    return options;
  }

  @Option(
      names = "--zarr-version",
      paramLabel = "N",
      description = "Writes Zarr 2, or 3 (the default).")
  void zarrVersion(int version) {
    options = options.zarrVersion(version);
  }

  @Option(
      names = "--codec",
      paramLabel = "NAME",
      description = "Compresses Zarr with zstd (the default), blosc, gzip or none.")
  void codec(String name) {
    options = options.codec(name);
  }

  @Option(names = "--chunks", paramLabel = "N,N", description = "The shape of Zarr's chunks.")
  void chunks(String sizes) {
    options = options.chunks(ReadFlags.numbers("--chunks", sizes));
  }

  @Option(
      names = "--shards",
      paramLabel = "N,N",
      description = "Packs Zarr's chunks into files of this shape.")
  void shards(String sizes) {
    options = options.shards(ReadFlags.numbers("--shards", sizes));
  }
}
