package dev.tartan.array.internal.contract;

/** A contraction with every choice made, for arrays of known shapes and strides at any address. */
interface Shortcut {
  /** The estimate for {@link #run}, in the unit of {@link Engine#cycles}. */
  double cycles();

  /** Runs on this thread. */
  void run(long a, long b, long c, boolean add);
}
