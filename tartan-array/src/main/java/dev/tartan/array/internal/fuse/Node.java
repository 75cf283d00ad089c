package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of one tile, while the tile's steps are planned. */
final class Node {
  /** How it is computed; null if it is read from an array, or is a copy of its operand. */
  final Step.@Nullable Action action;

  final DType type;
  final int sides;
  final List<Node> operands;

  /** How many folds come before it. */
  final int depth;

  /** Where it lies, once that is known. */
  @Nullable Slot slot;

  /** The numbers of the tile's steps that compute it, and that use it last. */
  int madeIn = -1;

  int lastUse = -1;

  Node(Step.@Nullable Action action, DType type, int sides, List<Node> operands) {
    this.action = action;
    this.type = type;
    this.sides = sides;
    this.operands = operands;
    int deepest = 0;
    for (Node operand : operands) {
      deepest = Math.max(deepest, operand.depth);
    }
    depth = isFold() ? deepest + 1 : deepest;
  }

  Node copy(int wantedSides) {
    return new Node(null, type, wantedSides, List.of(this));
  }

  boolean isFold() {
    return action instanceof Step.Fold;
  }

  boolean isRead() {
    return operands.isEmpty();
  }

  DType operandType() {
    return operands.getFirst().type;
  }
}
