package dev.tartan.internal.op;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies a table with rows put or combined into it, in their order. The operands are the table, a
 * vector of INT64 positions within its first axis, and a row for each.
 *
 * @param combine null if the last row for a position wins
 */
public record Scatter(@Nullable Monoid combine) implements Primitive {
  @Override
  public String name() {
    return combine == null ? "with" : "scatter";
  }

  @Override
  public boolean mayFail() {
    return combine != null && Ufunc.operationOf(MonoidOps.of(combine)) == null;
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return List.of(operands.getFirst());
  }
}
