package dev.tartan.io;

import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Settings;
import dev.tartan.io.internal.zarr.Metadata;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settles how a Zarr store is written. Immutable: each method returns a changed copy, and none is
 * collective. Other formats ignore these options, with a warning.
 *
 * {@snippet :
 * WriteOptions sharded = WriteOptions.defaults().codec("blosc").chunks(64, 64).shards(1024, 1024);
 * }
 */
public final class WriteOptions {
  private static final WriteOptions DEFAULTS = new WriteOptions(Settings.NONE);

  private final Settings settings;

  private WriteOptions(Settings settings) {
    this.settings = settings;
  }

  /** Returns the options for Zarr 3 with zstd, in chunks of at most 4 MiB and without shards. */
  public static WriteOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Chooses Zarr 2 or 3 for a new store. An array that joins a store takes that store's version.
   */
  public WriteOptions zarrVersion(int version) {
    if (version != 2 && version != 3) {
      throw new IllegalArgumentException("Zarr's versions are 2 and 3, not " + version);
    }
    return new WriteOptions(settings.with(Option.ZARR_VERSION, version));
  }

  /** Compresses chunks with {@code "zstd"}, {@code "blosc"}, {@code "gzip"} or {@code "none"}. */
  public WriteOptions codec(String name) {
    for (Metadata.Compression known : Metadata.Compression.values()) {
      if (known.name().equalsIgnoreCase(name)) {
        return new WriteOptions(settings.with(Option.CODEC, known));
      }
    }
    throw new IllegalArgumentException(
        "there is no codec '"
            + name
            + "'; the codecs are "
            + Arrays.toString(Metadata.Compression.values()));
  }

  /** Sets the shape of the chunks, each of which is compressed on its own. */
  public WriteOptions chunks(long... shape) {
    return withShape(Option.CHUNKS, shape);
  }

  /** Packs the chunks into files of this shape, a multiple of theirs. Only Zarr 3 has shards. */
  public WriteOptions shards(long... shape) {
    return withShape(Option.SHARDS, shape);
  }

  Settings settings() {
    return settings;
  }

  private WriteOptions withShape(Option<List<Long>> option, long[] shape) {
    if (Arrays.stream(shape).anyMatch(extent -> extent < 1)) {
      throw new IllegalArgumentException("the sizes of " + option.method() + " are at least 1");
    }
    return new WriteOptions(settings.with(option, Arrays.stream(shape).boxed().toList()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WriteOptions options && settings.equals(options.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  @Override
  public String toString() {
    return "WriteOptions" + settings;
  }
}
