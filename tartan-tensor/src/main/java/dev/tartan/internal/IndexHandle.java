package dev.tartan.internal;

import dev.tartan.Index;
import dev.tartan.internal.composite.Item;
import java.util.List;

/** The one implementation of {@link Index}. */
public record IndexHandle(List<Item> items) implements Index {
  public static IndexHandle of(Item item) {
    return new IndexHandle(List.of(item));
  }

  public static List<Item> items(Index index) {
    return ((IndexHandle) index).items;
  }

  @Override
  public String toString() {
    return items.toString();
  }
}
