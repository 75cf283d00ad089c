package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Option;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The type that values are parsed into, as the words of a {@link Batch}. */
public final class ValueType {
  private static final Pattern COMPLEX =
      Pattern.compile("\\(?(.*?)([+-]?(?:[^+-]|(?<=[eE])[+-])+)[ij]\\)?");

  private final DType dtype;
  private final DType part;

  public ValueType(DType dtype) {
    this.dtype = dtype;
    part = dtype.realType();
  }

  public DType dtype() {
    return dtype;
  }

  /** Passes the word at the cursor, and returns it as a real value or one part of a complex one. */
  long next(Cursor text) {
    text.passWord();
    return parse(text.bytes(), text.wordStart(), text.position());
  }

  /** Adds a value; the imaginary part counts only for a complex type. */
  public void add(Batch batch, int column, long real, long imaginary) {
    batch.add(column, real);
    if (part != dtype) {
      batch.add(column, imaginary);
    }
  }

  /** Adds a value that is spelled as one word, such as {@code 1.5} or {@code 1-2j}. */
  public void add(Batch batch, int column, String word) {
    Matcher parts = part != dtype && word.length() < 200 ? COMPLEX.matcher(word) : null;
    if (parts != null && parts.matches()) {
      long real = parts.group(1).isEmpty() ? 0 : parse(parts.group(1));
      add(batch, column, real, parse(parts.group(2)));
    } else {
      add(batch, column, parse(word), 0);
    }
  }

  /** Whether a word is a complex number, as Python and MATLAB spell them. */
  public static boolean isComplex(String word) {
    Matcher parts = COMPLEX.matcher(word);
    return word.length() < 200
        && parts.matches()
        && (parts.group(1).isEmpty() || Numbers.isReal(parts.group(1)))
        && Numbers.isReal(parts.group(2));
  }

  /** Returns the value that one word spells. */
  Scalar scalar(String word) {
    Batch batch = new Batch(1);
    add(batch, 0, word);
    Column column = new Column(dtype);
    column.append(batch.words(0), batch.count(0), 1);
    return Scalar.of(column.finish());
  }

  public long one() {
    return parse("1");
  }

  /** Returns 0 minus the value, so that a mirrored zero has no sign. */
  long negate(long word) {
    if (word == 0) {
      return 0;
    }
    return switch (part) {
      case FLOAT64 -> word ^ Long.MIN_VALUE;
      case FLOAT32 -> word ^ Integer.MIN_VALUE;
      default -> {
        if (word == Long.MIN_VALUE) {
          throw tooLarge("the negative of " + word);
        }
        yield part == DType.BOOL ? word : inRange(-word);
      }
    };
  }

  private long parse(String word) {
    byte[] text = word.getBytes(UTF_8);
    return parse(text, 0, text.length);
  }

  private long parse(byte[] text, int from, int to) {
    if (part == DType.FLOAT64) {
      return Double.doubleToRawLongBits(Numbers.real(text, from, to));
    }
    return switch (part) {
      case FLOAT32 -> Float.floatToRawIntBits(Numbers.single(text, from, to));
      case BOOL -> Numbers.real(text, from, to) == 0 ? 0 : 1;
      default -> inRange(Numbers.integer(text, from, to));
    };
  }

  private long inRange(long value) {
    if (value < IntegerLimits.min(part) || value > IntegerLimits.max(part)) {
      throw tooLarge(Long.toString(value));
    }
    return value;
  }

  private BadFile tooLarge(String value) {
    return new BadFile(
        value
            + " does not fit "
            + dtype.numpyName()
            + "; choose another type with "
            + Option.DTYPE);
  }
}
