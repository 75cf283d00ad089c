package dev.tartan.io;

import dev.tartan.array.DType;
import dev.tartan.io.internal.Format;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Settings;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settles what a file leaves open. Immutable: each method returns a changed copy, and none is
 * collective. A format ignores, with a warning, the options that mean nothing to it.
 *
 * {@snippet :
 * ReadOptions bills = ReadOptions.defaults().columns("bill_length_mm", "bill_depth_mm");
 * }
 */
public final class ReadOptions {
  private static final ReadOptions DEFAULTS = new ReadOptions(Settings.NONE);

  private final Settings settings;

  private ReadOptions(Settings settings) {
    this.settings = settings;
  }

  /** Returns the options that leave everything to the file. */
  public static ReadOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Reads the file as if its name ended in {@code extension}, such as {@code "tns"}.
   *
   * @throws IllegalArgumentException if no format has that extension
   */
  public ReadOptions format(String extension) {
    return with(Option.FORMAT, Format.named(extension));
  }

  /**
   * Sets the result's element type. Binary data is cast as by {@code astype}. Text is parsed
   * straight into the type, and a number that an integer type cannot hold is an error.
   */
  public ReadOptions dtype(DType dtype) {
    return with(Option.DTYPE, dtype);
  }

  /**
   * Sets the shape of a FROSTT tensor or an edge list, which otherwise ends at the largest index,
   * or arranges a table's cells, in row-major order, in another shape.
   */
  public ReadOptions shape(long... shape) {
    require(Arrays.stream(shape).allMatch(extent -> extent >= 0), "a shape has no negative size");
    return with(Option.SHAPE, Arrays.stream(shape).boxed().toList());
  }

  /** Says whether a file's indices start at 0 or 1: one base for all axes, or one for each. */
  public ReadOptions indexBase(int... bases) {
    require(
        bases.length > 0 && Arrays.stream(bases).allMatch(base -> base == 0 || base == 1),
        "an index base is 0 or 1, not " + Arrays.toString(bases));
    return with(Option.INDEX_BASE, Arrays.stream(bases).boxed().toList());
  }

  /**
   * Says whether the last column of a FROSTT file or the third of an edge list holds values.
   * Without values every entry is 1.
   */
  public ReadOptions values(boolean present) {
    return with(Option.VALUES, present);
  }

  /** Reads a table's rows as source, target and perhaps weight, giving a square sparse matrix. */
  public ReadOptions edgeList() {
    return with(Option.EDGE_LIST, true);
  }

  /** Sets the character between a table's cells. A space stands for any run of spaces and tabs. */
  public ReadOptions delimiter(char delimiter) {
    require(
        !Character.isLetterOrDigit(delimiter) && "\"\r\n+-.".indexOf(delimiter) < 0,
        "'" + delimiter + "' cannot separate cells");
    return with(Option.DELIMITER, delimiter);
  }

  /** Sets a table's decimal mark, a point or a comma. The other one may then group thousands. */
  public ReadOptions decimalMark(char mark) {
    require(mark == '.' || mark == ',', "the decimal mark is '.' or ',', not '" + mark + "'");
    return with(Option.DECIMAL_MARK, mark);
  }

  /** Says whether a table's first row, after any skipped lines, names the columns. */
  public ReadOptions header(boolean present) {
    return with(Option.HEADER, present);
  }

  /** Skips this many lines at the top of a table, blank ones included. */
  public ReadOptions skipLines(int count) {
    require(count >= 0, "cannot skip " + count + " lines");
    return with(Option.SKIP_LINES, count);
  }

  /**
   * Chooses a table's columns, in this order. Each is a name from the header or, failing that, a
   * position from 0 such as {@code "2"}, or an inclusive range such as {@code "2-5"}.
   */
  public ReadOptions columns(String... columns) {
    require(columns.length > 0, "choose at least one column");
    return with(Option.COLUMNS, List.of(columns));
  }

  /**
   * Says whether to apply netCDF's attributes, in netCDF, HDF5 and Zarr files. If so, the result is
   * floating: {@code stored * scale_factor + add_offset}, with NaN for {@code _FillValue}, {@code
   * missing_value} and what lies outside the valid range. Otherwise values are read as stored.
   */
  public ReadOptions unpack(boolean applied) {
    return with(Option.UNPACK, applied);
  }

  Settings settings() {
    return settings;
  }

  private <T> ReadOptions with(Option<T> option, T value) {
    return new ReadOptions(settings.with(option, value));
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReadOptions options && settings.equals(options.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  @Override
  public String toString() {
    return "ReadOptions" + settings;
  }
}
