package dev.tartan.cuda.internal;

/** How the threads of a block turn their loaded registers {@code a} into stored ones, {@code b}. */
sealed interface Conversion {
  /** Within each thread: {@code b[r] = a[pick]}. */
  record Registers(ThreadIndex pick) implements Conversion {}

  /**
   * Within each warp, in one round for each register r: every lane offers {@code a[offer]}, and
   * sets {@code b[keep]} to the offer of lane {@code from}.
   */
  record Shuffles(ThreadIndex offer, ThreadIndex from, ThreadIndex keep) implements Conversion {}

  /**
   * Within the block: {@code shared[write] = a[r]}, a barrier, then {@code b[r] = shared[read]}.
   */
  record Shared(ThreadIndex write, ThreadIndex read) implements Conversion {}
}
