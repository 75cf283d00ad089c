package dev.tartan.internal.op;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation as a value. Equal primitives give equal results for the same operands. */
public sealed interface Primitive
    permits Create,
        ElementMap,
        Fold,
        Scan,
        Contract,
        Move,
        Convert,
        Visit,
        View,
        Join,
        Pad,
        Gather,
        Update,
        Scatter,
        Opaque {
  /** Returns what messages and plans call it. */
  String name();

  /** Returns the types of the results, or null if their shapes depend on the elements. */
  @Nullable List<TensorType> infer(List<TensorType> operands);

  /** Returns whether some elements make it throw, so that it must run even if it is not used. */
  default boolean mayFail() {
    return false;
  }

  /** Hands this primitive to the thread's interpreter. The operands share a world. */
  default Value on(Value... operands) {
    return on(operands[0].world(), List.of(operands)).getFirst();
  }

  /** As {@link #on(Value...)}, for any number of operands and results. */
  default List<Value> on(Ranks world, List<Value> operands) {
    Watched.check(operands);
    return Interpreters.current(world).apply(world, this, operands);
  }
}
