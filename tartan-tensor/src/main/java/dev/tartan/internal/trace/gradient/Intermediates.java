package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * The arrays that composites make on the way to their results. No user sees them, so they can be
 * freed as soon as the backward pass is over.
 */
final class Intermediates {
  private final IdentityHashMap<Buffer, Strided> arrays = new IdentityHashMap<>();
  private int depth;

  <T> T within(Supplier<T> composite) {
    depth++;
    try {
      T result = composite.get();
      if (depth == 1) {
        Temporaries.visit(result, array -> arrays.remove(array.buffer()));
      }
      return result;
    } finally {
      depth--;
    }
  }

  void note(Primitive primitive, List<Value> operands, List<Value> results) {
    if (depth > 0
        && !(primitive instanceof Opaque)
        && results.getFirst() instanceof DenseShard made) {
      List<Buffer> given = new ArrayList<>();
      Temporaries.visit(operands, array -> given.add(array.buffer()));
      if (!given.contains(made.array().buffer())) {
        arrays.put(made.array().buffer(), made.array());
      }
    }
  }

  void free() {
    arrays.values().forEach(Strided::release);
    arrays.clear();
  }
}
