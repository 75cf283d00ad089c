package dev.tartan.internal.exec.common;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What surrounds every rule: its operands are pinned, and its failures and temporaries seen to. */
public final class Operation {
  private Operation() {}

  /**
   * Runs work on computed operands. What it returns joins the caller's scope, all else that it
   * allocated is freed, and an interrupt may end it.
   */
  public static <T> T run(RankWorld world, List<? extends Value> operands, Supplier<T> work) {
    if (Interpreters.recording() != null) {
      return Interpreters.under(null, () -> run(world, operands, work));
    }
    List<Buffer> held = new ArrayList<>(operands.size());
    try (Interruption _ = Interruption.allow()) {
      for (Value operand : operands) {
        for (Strided array : ((Shard) operand).arrays()) {
          array.buffer().hold();
          held.add(array.buffer());
        }
      }
      return Temporaries.freed(world.size() == 1 ? work : () -> world.agreement.operation(work));
    } finally {
      held.forEach(Buffer::letGo);
    }
  }
}
