package dev.tartan.internal.index;

import dev.tartan.Index;
import java.util.List;

/** The one implementation of {@link Index}. */
public record Subscript(List<Item> items) implements Index {

  public static Subscript of(Item item) {
    return new Subscript(List.of(item));
  }

  @Override
  public String toString() {
    return items.toString();
  }
}
