package dev.tartan.internal.composite;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads NumPy's notation for a basic index. */
public final class SubscriptParser {
  private SubscriptParser() {}

  public static List<Item> parse(String text) {
    if (text.isBlank()) {
      return List.of();
    }
    String items = text.strip().replaceFirst(",$", "");
    return Arrays.stream(items.split(",", -1)).map(word -> item(word.strip(), text)).toList();
  }

  private static Item item(String word, String text) {
    if (word.equals("...")) {
      return new Item.Ellipsis();
    }
    if (word.equals("None") || word.equals("newaxis")) {
      return new Item.NewAxis();
    }
    String[] fields = word.split(":", 3);
    try {
      if (fields.length == 1) {
        return new Item.At(Long.parseLong(word));
      }
      Long step = fields.length == 3 ? bound(fields[2]) : null;
      return Item.Range.of(bound(fields[0]), bound(fields[1]), step == null ? 1 : step);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "in the index \"%s\", \"%s\" is not an integer, start:stop:step, None or ..."
              .formatted(text, word),
          e);
    }
  }

  private static @Nullable Long bound(String field) {
    return field.isBlank() ? null : Long.valueOf(field.strip());
  }
}
