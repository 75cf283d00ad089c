package dev.tartan.codegen;

import java.util.Locale;

/** A Java primitive in which elements are stored, with the spellings that templates need. */
public enum Primitive {
  BYTE(1),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  private final int bytes;

  Primitive(int bytes) {
    this.bytes = bytes;
  }

  /** Returns the keyword, such as {@code int}. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the word in {@code Raw.getInt} and {@code IntVector}. */
  public String title() {
    return name().charAt(0) + keyword().substring(1);
  }

  public int bytes() {
    return bytes;
  }

  public boolean floating() {
    return this == FLOAT || this == DOUBLE;
  }
}
