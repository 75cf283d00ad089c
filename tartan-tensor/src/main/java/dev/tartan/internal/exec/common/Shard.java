package dev.tartan.internal.exec.common;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.List;

/** A computed tensor, as one rank holds it. Each storage has its own kind. */
public interface Shard extends Value {
  /** Returns a value's shard, or refuses {@code call} if it is only recorded. */
  static Shard of(Value value, String call) {
    return (Shard) value.computed(call);
  }

  @Override
  RankWorld world();

  @Override
  Scalar fill();

  @Override
  default Shard computed(String call) {
    Interpreters.reads(this, call);
    return this;
  }

  /** Returns the arrays that make up the shard, but not what is derived from them and cached. */
  List<Strided> arrays();

  /** Returns about how many bytes an operation on it may bring to one rank. All ranks know that. */
  double weight();

  /** Returns the one element of a 0-d tensor. */
  Strided scalar();

  /** Returns this rank's shard as its part of a tensor in another world. */
  Shard relabelled(RankWorld world, Distribution distribution);

  @Override
  default double toDouble() {
    return scalar().getDouble();
  }
}
