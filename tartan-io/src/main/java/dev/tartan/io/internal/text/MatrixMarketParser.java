package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.text.MatrixMarketHeader.Field;
import dev.tartan.io.internal.text.MatrixMarketHeader.Symmetry;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Parses the lines of a Matrix Market body. Coordinates give the columns row, column and value,
 * with any mirror image as one more entry. An array gives its values, and their mirror images
 * beside them.
 */
final class MatrixMarketParser implements Body.Parser {
  private final MatrixMarketHeader header;
  private final Field field;
  private final Symmetry symmetry;
  private final ValueType type;
  private final IndexAxis rows;
  private final IndexAxis columns;
  private final long one;

  MatrixMarketParser(FileJob job, MatrixMarketHeader header) {
    this.header = header;
    field = header.field();
    symmetry = header.symmetry();
    type = header.stamp().type(job, field.dtype);
    if (field == Field.COMPLEX && !type.dtype().isComplex()) {
      throw new BadFile("it holds complex numbers, which " + type.dtype().numpyName() + " cannot");
    }
    rows = new IndexAxis("row index", IndexAxis.base(job, 0, 2, 1), header.rows());
    columns = new IndexAxis("column index", IndexAxis.base(job, 1, 2, 1), header.columns());
    one = type.one();
  }

  ValueType type() {
    return type;
  }

  List<DType> columnTypes() {
    return header.isArray()
        ? Collections.nCopies(symmetry == Symmetry.GENERAL ? 1 : 2, type.dtype())
        : List.of(rows.dtype(), columns.dtype(), type.dtype());
  }

  @Override
  public void parse(Cursor text, Batch into) {
    while (text.nextContent()) {
      if (header.isArray()) {
        element(text, into);
      } else {
        entry(text, into);
      }
      into.endRecord();
    }
  }

  /** Several elements may share a line. */
  private void element(Cursor text, Batch into) {
    long real = type.next(text);
    long imaginary = field == Field.COMPLEX ? type.next(expect(text, "an imaginary part")) : 0;
    type.add(into, 0, real, imaginary);
    if (symmetry != Symmetry.GENERAL) {
      addMirrored(into, 1, real, imaginary);
    }
  }

  private void entry(Cursor text, Batch into) {
    long row = rows.fromZero(text.integer());
    long column = header.isVector() ? 0 : columns.fromZero(expect(text, "a column").integer());
    long real = field == Field.PATTERN ? one : type.next(expect(text, "a value"));
    long imaginary = field == Field.COMPLEX ? type.next(expect(text, "an imaginary part")) : 0;
    if (text.hasWord()) {
      throw new BadFile(
          "the line has more numbers than an entry of a %s matrix"
              .formatted(field.name().toLowerCase(Locale.ROOT)));
    }
    into.add(0, row);
    into.add(1, column);
    type.add(into, 2, real, imaginary);
    if (symmetry != Symmetry.GENERAL && row != column) {
      into.add(0, column);
      into.add(1, row);
      addMirrored(into, 2, real, imaginary);
    }
  }

  private void addMirrored(Batch into, int column, long real, long imaginary) {
    type.add(
        into,
        column,
        symmetry == Symmetry.SKEW_SYMMETRIC ? type.negate(real) : real,
        field == Field.COMPLEX && symmetry != Symmetry.SYMMETRIC
            ? type.negate(imaginary)
            : imaginary);
  }

  private static Cursor expect(Cursor text, String what) {
    if (!text.hasWord()) {
      throw new BadFile("the line ends where " + what + " should follow");
    }
    return text;
  }
}
