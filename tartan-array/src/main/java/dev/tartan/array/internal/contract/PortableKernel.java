package dev.tartan.array.internal.contract;

/**
 * The innermost loops of any semiring, in plain Java. They serve the user's own semirings, machines
 * without the Vector API, and the elements and strides that SIMD kernels do not take.
 */
interface PortableKernel {
  /** Contracts a box of any strides. */
  void gather(long a, long b, long c, OffsetTables box, boolean add);

  /** Writes or adds the product of {@code a}'s transpose and {@code b}. */
  void multiply(Panel a, Panel b, Destination c, boolean add);
}
