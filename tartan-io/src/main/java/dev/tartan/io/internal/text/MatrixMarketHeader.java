package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The banner and the size line of a Matrix Market file. A vector counts as one column.
 *
 * @param records the lines of data that the size line promises
 */
record MatrixMarketHeader(
    boolean isVector,
    boolean isArray,
    Field field,
    Symmetry symmetry,
    long rows,
    long columns,
    long records,
    Head.Line sizeLine,
    Stamp stamp) {
  private static final Pattern BANNER = Pattern.compile("(?i)\\s*%+\\s*MatrixMarket\\h");

  enum Field {
    REAL(DType.FLOAT64),
    INTEGER(DType.INT64),
    COMPLEX(DType.COMPLEX128),
    PATTERN(DType.FLOAT64);

    final DType dtype;

    Field(DType dtype) {
      this.dtype = dtype;
    }
  }

  enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC,
    HERMITIAN
  }

  static MatrixMarketHeader read(TextFile file) throws IOException {
    try (Head head = new Head(file)) {
      Stamp stamp = new Stamp();
      Head.Line banner = head.next();
      for (; banner != null && !BANNER.matcher(banner.text()).lookingAt(); banner = head.next()) {
        if (!banner.isRemark()) {
          throw banner.fault(
              "expected a banner such as '%%MatrixMarket matrix coordinate real general', not "
                  + BadFile.quote(banner.text()));
        }
      }
      if (banner == null) {
        throw new BadFile("it is empty, or has no '%%MatrixMarket' banner");
      }
      Head.Line sizes = head.nextContent(stamp);
      if (sizes == null) {
        throw new BadFile("it is cut off: no line gives the matrix's size");
      }
      return parse(banner, sizes, stamp);
    }
  }

  private static MatrixMarketHeader parse(Head.Line banner, Head.Line sizeLine, Stamp stamp) {
    String text = BANNER.matcher(banner.text()).replaceFirst("");
    String[] words = text.strip().toLowerCase(Locale.ROOT).split("\\h+", -1);
    if (words.length < 4) {
      throw banner.fault("the banner needs four words, such as 'matrix coordinate real general'");
    }
    boolean isVector = choose(banner, words[0], "matrix", "vector") == 1;
    boolean isArray = choose(banner, words[1], "coordinate", "array") == 1;
    String fieldName = words[2].replace("double", "real").replace("unsigned-", "");
    Field field =
        Field.values()[choose(banner, fieldName, "real", "integer", "complex", "pattern")];
    Symmetry symmetry =
        Symmetry.values()[
            choose(banner, words[3], "general", "symmetric", "skew-symmetric", "hermitian")];
    if (isArray && field == Field.PATTERN) {
      throw banner.fault("an array cannot be a pattern");
    }
    String expected = (isVector ? "length" : "rows columns") + (isArray ? "" : " entries");
    long[] sizes = sizeLine.sizes();
    if (sizes.length != expected.split(" ", -1).length) {
      throw sizeLine.fault("expected '" + expected + "', not " + BadFile.quote(sizeLine.text()));
    }
    long rows = sizes[0];
    long columns = isVector ? 1 : sizes[1];
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw sizeLine.fault("a " + words[3] + " matrix is square, not " + rows + " by " + columns);
    }
    if (isArray && (double) rows * (double) columns >= 0x1p61) {
      throw sizeLine.fault("no file holds an array of " + rows + " by " + columns);
    }
    long records = isArray ? storedOfArray(symmetry, rows, columns) : sizes[sizes.length - 1];
    return new MatrixMarketHeader(
        isVector, isArray, field, symmetry, rows, columns, records, sizeLine, stamp);
  }

  private static long storedOfArray(Symmetry symmetry, long rows, long columns) {
    return switch (symmetry) {
      case GENERAL -> rows * columns;
      case SYMMETRIC, HERMITIAN -> rows * (rows + 1) / 2;
      case SKEW_SYMMETRIC -> rows * (rows - 1) / 2;
    };
  }

  private static int choose(Head.Line banner, String word, String... choices) {
    int choice = List.of(choices).indexOf(word);
    if (choice < 0) {
      throw banner.fault(
          "the banner has %s where one of these belongs: %s"
              .formatted(BadFile.quote(word), String.join(", ", choices)));
    }
    return choice;
  }

  /** Returns the tensor's shape, which a stamp may reduce from a column to a vector or a scalar. */
  long[] shape() {
    long[] declared = isVector ? new long[] {rows} : new long[] {rows, columns};
    long[] shape = stamp.shape().orElse(declared);
    if (shape.length > 2
        || (shape.length > 0 ? shape[0] : 1) != rows
        || (shape.length > 1 ? shape[1] : 1) != columns) {
      throw stamp.fault("gives a shape that differs from the size line's");
    }
    return shape;
  }
}
