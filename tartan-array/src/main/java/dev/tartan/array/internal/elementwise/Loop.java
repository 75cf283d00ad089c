package dev.tartan.array.internal.elementwise;

/** A leaf loop over contiguous elements, given by address. The output may be one of the inputs. */
public interface Loop {
  /** Computes {@code n} results; the addresses of operands that the loop lacks are ignored. */
  void run(long out, long x, long y, long z, int n);
}
