package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import java.util.List;

/** Turns class labels into rows of zeros with a single one. */
public final class OneHot {
  private OneHot() {}

  public static Value of(Value labels, long classes, DType dtype) {
    Require.integers(labels, "oneHot's labels");
    if (classes < 1) {
      throw new IllegalArgumentException("oneHot needs at least 1 class, not " + classes);
    }
    return Interpreters.steps(
        labels,
        () -> {
          Value dense = labels.toDense();
          Value checked =
              Opaque.one(
                  "labels",
                  List.of(classes),
                  dense.type(),
                  in -> within(in.getFirst(), classes),
                  dense);
          Value all =
              Factory.replicated(labels.world())
                  .generate(DType.INT64, Sequences.ofLongs(0, 1), classes);
          return checked.insertAxis(labels.ndim()).map(Op.EQUAL, all).astype(dtype);
        });
  }

  private static Value within(Value labels, long classes) {
    Value outside =
        labels.map(Op.LESS, 0).map(Op.LOGICAL_OR, labels.map(Op.GREATER_EQUAL, classes));
    if (Aggregates.any(outside, false).toDouble() != 0) {
      throw new IndexOutOfBoundsException(
          "oneHot takes labels from 0 to %d, but these run from %d to %d"
              .formatted(
                  classes - 1,
                  Export.scalar(Aggregates.min(labels, false), "oneHot").getLong(),
                  Export.scalar(Aggregates.max(labels, false), "oneHot").getLong()));
    }
    return labels;
  }
}
