package dev.tartan.internal.trace;

import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import java.util.List;
import java.util.function.Function;

/** One application of a primitive in a graph. Nodes are identities. */
final class Node {
  final Primitive primitive;
  final List<Recorded> operands;
  final List<Recorded> results;

  Node(Primitive primitive, List<Recorded> operands, List<Recorded> results) {
    this.primitive = primitive;
    this.operands = operands;
    this.results = results;
  }

  Recorded result() {
    return results.getFirst();
  }

  Ranks world() {
    return result().world();
  }

  /** Returns whether it gives other elements each time. */
  boolean draws() {
    return primitive instanceof Create create && create.source() instanceof Create.Draw;
  }

  /**
   * Hands the primitive to the thread's interpreter, with the operands that {@code lookUp} gives.
   */
  List<Value> apply(Function<Recorded, Value> lookUp) {
    return primitive.on(world(), operands.stream().map(lookUp).toList());
  }
}
