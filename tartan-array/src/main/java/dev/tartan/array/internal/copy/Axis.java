package dev.tartan.array.internal.copy;

/**
 * One loop of a nest over up to three arrays, with the bytes that a step moves in each. A
 * contraction reads {@code a} and {@code b} and writes {@code c}; a copy has no {@code b}.
 */
public record Axis(long extent, long a, long b, long c) {
  /** Which of the three arrays. */
  public enum Role {
    A,
    B,
    C
  }

  /** The bytes that a step moves in one array. */
  public long stride(Role role) {
    return role == Role.A ? a : role == Role.B ? b : c;
  }

  /** The same loop with another number of steps. */
  public Axis withExtent(long steps) {
    return new Axis(steps, a, b, c);
  }

  /** The same loop with another stride in one array. */
  public Axis withStride(Role role, long stride) {
    return new Axis(
        extent,
        role == Role.A ? stride : a,
        role == Role.B ? stride : b,
        role == Role.C ? stride : c);
  }

  /** The loop over this one's whole blocks of {@code block} steps. */
  public Axis overBlocks(long block) {
    return new Axis(extent / block, a * block, b * block, c * block);
  }

  /** The same loop with the two inputs exchanged. */
  public Axis swapped() {
    return new Axis(extent, b, a, c);
  }

  /** Whether {@code next} goes on where this loop ends, in all three arrays. */
  boolean continuesInto(Axis next) {
    return a * extent == next.a && b * extent == next.b && c * extent == next.c;
  }

  /** The shortest step that this loop takes in any array that it moves in. */
  public long shortestStride() {
    return Math.min(distance(a), Math.min(distance(b), distance(c)));
  }

  /** The length of a stride, for ordering: one that does not move comes last. */
  public static long distance(long stride) {
    return stride == 0 ? Long.MAX_VALUE : Math.abs(stride);
  }
}
