package dev.tartan.internal;

import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.internal.composite.Factory;

/** A {@link TensorFactory} with a chosen distribution. */
public record FactoryHandle(Factory chosen) implements TensorFactory {
  public static Factory factory(TensorFactory factory) {
    return factory instanceof World world
        ? Factory.automatic(WorldHandle.ranks(world))
        : ((FactoryHandle) factory).chosen;
  }
}
