package dev.tartan.internal.trace;

import java.util.List;

/** What runs as one step of a compiled function: a fused loop, or a primitive on its own. */
sealed interface Unit permits Unit.Single, Loop {
  /** Returns the stored values that it needs. */
  List<Recorded> reads();

  /** Returns the values that it stores. */
  List<Recorded> writes();

  /** A primitive that runs as it does eagerly. */
  record Single(Node node) implements Unit {
    @Override
    public List<Recorded> reads() {
      return node.operands;
    }

    @Override
    public List<Recorded> writes() {
      return node.results;
    }
  }
}
