package dev.tartan.io.internal;

import dev.tartan.array.DType;
import dev.tartan.io.internal.zarr.Metadata;
import java.util.List;

/**
 * The key of an option whose value is a {@code T}, with its spellings for messages.
 *
 * @param flag its name on the command line
 * @param method its name in {@code ReadOptions} or {@code WriteOptions}
 */
@SuppressWarnings("UnusedTypeParameter") // Settings uses it to type the values.
public record Option<T>(String flag, String method) {
  public static final Option<Format> FORMAT = new Option<>("--format", "format");
  public static final Option<DType> DTYPE = new Option<>("--dtype", "dtype");
  public static final Option<List<Long>> SHAPE = new Option<>("--shape", "shape");
  public static final Option<List<Integer>> INDEX_BASE = new Option<>("--index-base", "indexBase");
  public static final Option<Boolean> VALUES = new Option<>("--values or --no-values", "values");
  public static final Option<Boolean> EDGE_LIST = new Option<>("--edge-list", "edgeList");
  public static final Option<Character> DELIMITER = new Option<>("--delimiter", "delimiter");
  public static final Option<Character> DECIMAL_MARK =
      new Option<>("--decimal-mark", "decimalMark");
  public static final Option<Boolean> HEADER = new Option<>("--header or --no-header", "header");
  public static final Option<Integer> SKIP_LINES = new Option<>("--skip-lines", "skipLines");
  public static final Option<List<String>> COLUMNS = new Option<>("--columns", "columns");
  public static final Option<Boolean> UNPACK = new Option<>("--unpack", "unpack");
  public static final Option<Integer> ZARR_VERSION = new Option<>("--zarr-version", "zarrVersion");
  public static final Option<Metadata.Compression> CODEC = new Option<>("--codec", "codec");
  public static final Option<List<Long>> CHUNKS = new Option<>("--chunks", "chunks");
  public static final Option<List<Long>> SHARDS = new Option<>("--shards", "shards");

  boolean isForWriting() {
    return List.of(ZARR_VERSION, CODEC, CHUNKS, SHARDS).contains(this);
  }

  /** Names the option for users of the command and of the library alike. */
  @Override
  public String toString() {
    return flag + (isForWriting() ? " (WriteOptions." : " (ReadOptions.") + method + ")";
  }
}
