package dev.tartan.internal.op;

import java.util.List;

/** Checks operands by their types, so that all ranks throw alike. */
public final class Require {
  private Require() {}

  public static Value dense(Value value, String operation) {
    if (value.storage() != Storage.DENSE) {
      throw notDense(value, operation);
    }
    return value;
  }

  /** The refusal of a sparse or tiled operand. */
  public static IllegalArgumentException notDense(Value value, String operation) {
    return new IllegalArgumentException(
        "%s takes no %s tensor; call toDense() on it first"
            .formatted(operation, value.isTiled() ? "tiled" : "sparse"));
  }

  /** Returns dense operands in one world. */
  public static List<Value> allDense(String operation, Value... values) {
    return Worlds.common(List.of(values)).stream().map(value -> dense(value, operation)).toList();
  }

  public static Value sparse(Value value, String operation) {
    if (value.isTiled()) {
      throw new IllegalArgumentException(
          operation + " takes no tiled tensor; call toDense() and toSparse() on it first");
    }
    if (!value.isSparse()) {
      throw new IllegalArgumentException(
          operation + " takes no dense tensor; call toSparse() on it first");
    }
    return value;
  }

  public static void real(Value value, String operation) {
    if (value.dtype().isComplex()) {
      throw new IllegalArgumentException(operation + " takes real numbers, not " + value.dtype());
    }
  }

  public static void integers(Value value, String role) {
    if (!value.dtype().isInteger()) {
      throw new IllegalArgumentException(role + " must have an integer type, not " + value.dtype());
    }
  }

  public static void rank(Ranks world, int rank) {
    if (rank < 0 || rank >= world.size()) {
      throw new IllegalArgumentException("there is no rank " + rank + " among " + world.size());
    }
  }
}
