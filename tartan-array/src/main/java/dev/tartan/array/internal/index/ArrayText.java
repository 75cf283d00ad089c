package dev.tartan.array.internal.index;

import java.util.List;

/** Lays out the formatted elements of an array in nested brackets, as NumPy's {@code str} does. */
public final class ArrayText {
  /** How many elements are shown at each end of an abridged axis. */
  public static final int EDGE = 3;

  private static final long ABRIDGE_ABOVE = 1000;
  private static final int LINE_WIDTH = 75;
  private static final String GAP = "...";

  private final long[] shape;
  private final List<String> words;
  private final boolean large;
  private final StringBuilder text = new StringBuilder();
  private int nextWord;
  private int lineStart;

  private ArrayText(long[] shape, List<String> words) {
    this.shape = shape;
    this.words = words;
    this.large = isLarge(shape);
  }

  /** Returns whether only the two ends of an axis of an array of this shape are shown. */
  public static boolean isAbridged(long[] shape, int axis) {
    return isLarge(shape) && shape[axis] > 2 * EDGE;
  }

  /**
   * Returns the text of an array.
   *
   * @param shape the shape of the whole array
   * @param words the elements that are shown, in row-major order
   */
  public static String of(long[] shape, List<String> words) {
    if (words.isEmpty()) {
      return "[]";
    }
    if (shape.length == 0) {
      return words.getFirst();
    }
    ArrayText layout = new ArrayText(shape, words);
    layout.append(0);
    return layout.text.toString();
  }

  private static boolean isLarge(long[] shape) {
    double size = 1;
    for (long extent : shape) {
      size *= (double) extent;
    }
    return size > ABRIDGE_ABOVE;
  }

  private void append(int axis) {
    boolean abridged = large && shape[axis] > 2 * EDGE;
    long items = abridged ? 2 * EDGE + 1 : shape[axis];
    text.append('[');
    for (int item = 0; item < items; item++) {
      boolean gap = abridged && item == EDGE;
      if (axis == shape.length - 1) {
        appendWord(gap ? GAP : words.get(nextWord++), item == 0);
        continue;
      }
      if (item > 0) {
        breakLine(shape.length - 1 - axis, axis + 1);
      }
      if (gap) {
        text.append(GAP);
      } else {
        append(axis + 1);
      }
    }
    text.append(']');
  }

  private void appendWord(String word, boolean first) {
    if (!first) {
      text.append(' ');
      // Every line leaves room for all the closing brackets.
      if (text.length() - lineStart + word.length() > LINE_WIDTH - shape.length) {
        while (text.charAt(text.length() - 1) == ' ') {
          text.setLength(text.length() - 1);
        }
        breakLine(1, shape.length);
      }
    }
    text.append(word);
  }

  private void breakLine(int breaks, int indent) {
    text.repeat('\n', breaks);
    lineStart = text.length();
    text.repeat(' ', indent);
  }
}
