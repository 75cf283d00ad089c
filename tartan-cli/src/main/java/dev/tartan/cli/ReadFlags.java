package dev.tartan.cli;

import static dev.tartan.io.internal.Option.COLUMNS;
import static dev.tartan.io.internal.Option.FORMAT;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.io.ReadOptions;
import dev.tartan.io.TensorFiles;
import dev.tartan.io.internal.Format;
import dev.tartan.io.internal.Settings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options of every command that reads files. They apply to all of its inputs. */
final class ReadFlags {
  private ReadOptions options = ReadOptions.defaults();
  private Settings settings = Settings.NONE;

  /** Collective. */
  Tensor read(World world, Path path) {
    return TensorFiles.read(world, path, options);
  }

  /** Collective. */
  Map<String, Tensor> readAll(World world, Path path) {
    return TensorFiles.readAll(world, path, options);
  }

  /** Returns those options that say what a path without an entry's name stands for. */
  Settings settings() {
    return settings;
  }

  @Option(
      names = "--format",
      paramLabel = "EXT",
      description = "Reads inputs as if they had this extension.")
  void format(String extension) {
    options = options.format(extension);
    settings = settings.with(FORMAT, Format.named(extension));
  }

  @Option(
      names = "--dtype",
      paramLabel = "TYPE",
      description = "Reads into this type, such as float32 or int64.")
  void dtype(DType dtype) {
    options = options.dtype(dtype);
  }

  @Option(
      names = "--shape",
      paramLabel = "N,N",
      description = "The shape of a FROSTT file, an edge list or a table.")
  void shape(String sizes) {
    options = options.shape(numbers("--shape", sizes));
  }

  @Option(
      names = "--index-base",
      paramLabel = "B[,B]",
      description = "Where indices start, 0 or 1: for all axes, or for each.")
  void indexBase(String bases) {
    options =
        options.indexBase(
            Arrays.stream(numbers("--index-base", bases))
                .mapToInt(base -> Math.clamp(base, 0, Integer.MAX_VALUE))
                .toArray());
  }

  @Option(
      names = "--values",
      negatable = true,
      description = "Whether a FROSTT file or an edge list has a column of values.")
  void values(boolean present) {
    options = options.values(present);
  }

  @Option(
      names = "--edge-list",
      description = "Reads a table of source, target and perhaps weight as a sparse matrix.")
  void edgeList(boolean wanted) {
    options = wanted ? options.edgeList() : options;
  }

  @Option(
      names = "--delimiter",
      paramLabel = "C",
      description = "What separates a table's cells: a character, tab or space.")
  void delimiter(String name) {
    String text = Map.of("tab", "\t", "\\t", "\t", "space", " ").getOrDefault(name, name);
    if (text.length() != 1) {
      throw new IllegalArgumentException(
          "--delimiter takes one character, tab or space, not '" + name + "'");
    }
    options = options.delimiter(text.charAt(0));
  }

  @Option(
      names = "--decimal-mark",
      paramLabel = "C",
      description = "A table's decimal mark, '.' or ','.")
  void decimalMark(char mark) {
    options = options.decimalMark(mark);
  }

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether a table's first row names its columns.")
  void header(boolean present) {
    options = options.header(present);
  }

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "Passes over the first lines of a table.")
  void skipLines(int count) {
    options = options.skipLines(count);
  }

  @Option(
      names = "--columns",
      paramLabel = "C,C",
      description = "A table's columns to read: names, positions from 0, or ranges such as 2-5.")
  void columns(String columns) {
    options = options.columns(columns.split(",", -1));
    settings = settings.with(COLUMNS, List.of(columns.split(",", -1)));
  }

  @Option(
      names = "--unpack",
      negatable = true,
      description = "Whether to apply netCDF's scale_factor, add_offset and _FillValue.")
  void unpack(boolean applied) {
    options = options.unpack(applied);
  }

  static long[] numbers(String flag, String list) {
    if (!list.matches("\\d{1,18}([,x]\\d{1,18})*+")) {
      throw new IllegalArgumentException(
          flag + " takes whole numbers apart by commas, not '" + list + "'");
    }
    return Arrays.stream(list.split("[,x]", -1)).mapToLong(Long::parseLong).toArray();
  }
}
