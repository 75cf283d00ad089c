package dev.tartan.internal.index;

import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.internal.move.Worlds;
import java.util.ArrayList;
import java.util.List;

/** The one implementation of {@link Index}. */
public record Subscript(List<Item> items) implements Index {

  public static Subscript of(Item item) {
    return new Subscript(List.of(item));
  }

  /** Returns the operands in the world that they and the index tensors have in common. */
  List<Tensor> host(Tensor... operands) {
    List<Tensor> all = new ArrayList<>(List.of(operands));
    for (Item item : items) {
      switch (item) {
        case Item.Positions(Tensor positions) -> all.add(positions);
        case Item.Mask(Tensor mask) -> all.add(mask);
        default -> {}
      }
    }
    return Worlds.common(all).subList(0, operands.length);
  }

  @Override
  public String toString() {
    return items.toString();
  }
}
