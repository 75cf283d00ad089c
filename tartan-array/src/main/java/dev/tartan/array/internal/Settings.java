package dev.tartan.array.internal;

import java.util.OptionalInt;
import java.util.OptionalLong;

/** Reads system properties, with errors that name the property. */
public final class Settings {
  private Settings() {}

  /** Reads a whole number of at least 1. */
  public static OptionalInt positiveInt(String property) {
    String text = System.getProperty(property);
    if (text == null) {
      return OptionalInt.empty();
    }
    if (!text.matches("0*[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(
          "-D" + property + "=" + text + ": expected a whole number of at least 1");
    }
    return OptionalInt.of(Integer.parseInt(text));
  }

  /** Reads a size such as {@code 4G}. */
  public static OptionalLong bytes(String property) {
    String text = System.getProperty(property);
    try {
      return text == null ? OptionalLong.empty() : OptionalLong.of(ByteSize.parse(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("-D" + property + ": " + e.getMessage(), e);
    }
  }

  /** Returns a switch, which is on if it is given without a value. */
  public static boolean flag(String property, boolean otherwise) {
    String value = System.getProperty(property);
    return value == null
        ? otherwise
        : switch (value) {
          case "true", "" -> true;
          case "false" -> false;
          default ->
              throw new IllegalArgumentException(
                  "-D" + property + "=" + value + ": expected true or false");
        };
  }
}
