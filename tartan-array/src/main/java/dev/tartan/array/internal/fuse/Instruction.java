package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a stage. It holds no address and no user's function, so stages can share its code.
 *
 * @param operands the numbers of earlier lines
 */
record Instruction(Kind kind, @Nullable Op op, DType type, List<Integer> operands) {
  enum Kind {
    /** Reads a slot's elements. */
    LOAD,
    /** Reads one element of a slot for a whole row. */
    REPEAT,
    /** Applies the operation; or, without one, casts. */
    COMPUTE,
    /** Writes a slot. These come last. */
    STORE
  }

  boolean usesSlot() {
    return kind != Kind.COMPUTE;
  }
}
