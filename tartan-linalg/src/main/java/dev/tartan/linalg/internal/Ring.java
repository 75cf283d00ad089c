package dev.tartan.linalg.internal;

import dev.tartan.comm.Request;
import org.jspecify.annotations.Nullable;

/**
 * Passes panels round the ranks, each from its owner to all others, while they compute. A rank
 * forwards a panel as soon as it has it, so no rank sends more than one copy.
 */
final class Ring {
  /** One panel is in use, one on its way in, and one may still be on its way out. */
  private static final int BUFFERS = 3;

  private final Team team;
  private final Block buffers;
  private final int capacity;
  private final @Nullable Request<?>[] sends = new Request<?>[BUFFERS];
  private final Thread rankThread = Thread.currentThread();

  private int opened;
  private Block next;
  private @Nullable Request<?> receive;
  private boolean forwarded = true;
  private volatile boolean filled;

  /** Makes room for panels of up to this shape. Collective. */
  Ring(Team team, boolean complex, int rows, int columns) {
    this.team = team;
    this.capacity = columns;
    this.buffers = team.allocate(complex, rows, columns * (team.size() == 1 ? 2 : BUFFERS));
    this.next = buffers;
  }

  /** Begins the next panel. Its owner fills the block that is returned, and calls {@link #fill}. */
  Block open(int owner, int rows, int columns) {
    int slot = opened++ % (buffers.columns() / capacity);
    await(sends[slot]);
    sends[slot] = null;
    next = buffers.columns(slot * capacity, (slot + 1) * capacity).reshaped(rows, columns);
    filled = false;
    forwarded = neighbour(1) == owner;
    receive =
        owner == team.rank() ? null : team.comm().startReceive(Team.flat(next), neighbour(-1));
    return next;
  }

  /** Says, from any thread, that the open panel is complete. */
  void fill() {
    filled = true;
  }

  /** Keeps messages moving. It does nothing on a thread that may not communicate. */
  void poll() {
    if (team.size() == 1 || !Thread.currentThread().equals(rankThread)) {
      return;
    }
    if (!forwarded && (receive == null ? filled : receive.test())) {
      forwarded = true;
      sends[(opened - 1) % BUFFERS] = team.comm().startSend(Team.flat(next), neighbour(1));
    }
    for (Request<?> send : sends) {
      boolean _ = send != null && send.test();
    }
  }

  /** Waits for the open panel. */
  Block take() {
    await(receive);
    poll();
    return next;
  }

  /** Waits until the last panels have left, and frees them. */
  void finish() {
    for (Request<?> send : sends) {
      await(send);
    }
    buffers.release();
  }

  private int neighbour(int step) {
    return Math.floorMod(team.rank() + step, team.size());
  }

  private static void await(@Nullable Request<?> request) {
    if (request != null) {
      Object _ = request.await();
    }
  }
}
