package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Spells an array's elements with just enough digits to read back the same bits. Thread-safe. */
public final class ValueText {
  private final Strided values;
  private final DType part;

  public ValueText(Strided values) {
    this.values = values;
    part = values.dtype().realType();
  }

  /** Appends a value as one word, such as {@code 1.5} or {@code 1.0-2.0j}. */
  public void appendWord(StringBuilder out, long index) {
    appendPart(out, index, 0);
    if (values.dtype().isComplex()) {
      int sign = out.length();
      appendPart(out, index, 1);
      if (out.charAt(sign) != '-') {
        out.insert(sign, '+');
      }
      out.append('j');
    }
  }

  /** Appends a value, a complex one as two words. */
  void appendParts(StringBuilder out, long index) {
    appendPart(out, index, 0);
    if (values.dtype().isComplex()) {
      appendPart(out.append(' '), index, 1);
    }
  }

  private void appendPart(StringBuilder out, long index, long which) {
    long address = values.address() + index * values.dtype().byteSize() + which * part.byteSize();
    try {
      if (part.isFloating()) {
        appendReal(out, Elements.getDouble(part, address));
      } else {
        out.append(Elements.getLong(part, address));
      }
    } finally {
      Reference.reachabilityFence(values);
    }
  }

  private void appendReal(StringBuilder out, double value) {
    if (!Double.isFinite(value)) {
      out.append(Double.doubleToRawLongBits(value) < 0 ? "-" : "");
      out.append(Double.isNaN(value) ? "nan" : "inf");
    } else if (part == DType.FLOAT32) {
      out.append((float) value);
    } else {
      out.append(value);
    }
  }
}
