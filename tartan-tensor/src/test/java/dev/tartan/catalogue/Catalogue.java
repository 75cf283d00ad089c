package dev.tartan.catalogue;

import java.util.List;
import java.util.stream.Stream;

/**
 * Every public operation on tensors, for the sweeps in {@code dev.tartan.laws}. A new method takes
 * one line in one of the lists; {@link RegularEntries} finds new elementwise functions and
 * reductions by itself.
 */
public final class Catalogue {
  /** All entries. */
  public static final List<Operation> ALL =
      Stream.of(
              RegularEntries.all(),
              TensorEntries.ALL,
              FactoryEntries.ALL,
              ShapeEntries.ALL,
              IndexEntries.ALL,
              OrderEntries.ALL,
              AlgebraEntries.ALL,
              SolverEntries.ALL,
              GradientEntries.ALL,
              RecordEntries.ALL,
              TiledEntries.ALL,
              LayoutEntries.ALL)
          .flatMap(List::stream)
          .toList();

  private Catalogue() {}
}
