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
    try (Interruption _ = Interruption.allow()) {
      return pinning(
          operands,
          () ->
              Temporaries.freed(world.size() == 1 ? work : () -> world.agreement.operation(work)));
    }
  }

  /** Runs a part of an operation whose failures all ranks share, as far as they were announced. */
  public static void agreed(RankWorld world, Runnable work) {
    if (world.size() == 1) {
      work.run();
    } else {
      world.agreement.operation(
          () -> {
            work.run();
            return world;
          });
    }
  }

  /** Runs work while no other thread can free the memory of some computed values. */
  public static <T> T pinning(List<? extends Value> operands, Supplier<T> work) {
    List<Buffer> held = new ArrayList<>(operands.size());
    try {
      for (Value operand : operands) {
        for (Strided array : ((Shard) operand).arrays()) {
          array.buffer().hold();
          held.add(array.buffer());
        }
      }
      return work.get();
    } finally {
      held.forEach(Buffer::letGo);
    }
  }
}
