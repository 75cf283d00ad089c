package dev.tartan.array.internal.index;

/** Computes a tensor's elements from their row-major positions alone, on any thread. */
public interface RunFiller {
  /** Writes the elements at {@code count} positions from {@code first}, side by side. */
  void fill(long address, long first, long count);
}
