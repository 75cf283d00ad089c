package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;

/** Where an array's elements lie along the axes of a {@link Space}. */
final class View {
  /** The array's place among a run's addresses. */
  final int array;

  /** The bytes from that address to the first element. */
  final long offset;

  final DType type;

  /** In bytes. */
  final long[] steps;

  /** For each axis, the element at position 0. Later ones follow cyclically. */
  final long[] firsts;

  /** The set of axes along which the elements differ, as bits. */
  final long axes;

  View(int array, long offset, DType type, long[] steps, long[] firsts) {
    this.offset = offset;
    this.array = array;
    this.type = type;
    this.steps = steps;
    this.firsts = firsts;
    long varying = 0;
    for (int axis = 0; axis < steps.length; axis++) {
      varying |= steps[axis] == 0 ? 0 : 1L << axis;
    }
    axes = varying;
  }

  int bytes() {
    return type.byteSize();
  }

  /** Returns the elements at one position of an axis. */
  View at(int axis, long position, long extent) {
    long[] otherSteps = steps.clone();
    long[] otherFirsts = firsts.clone();
    otherSteps[axis] = 0;
    otherFirsts[axis] = 0;
    long skipped = (position + firsts[axis]) % extent * steps[axis];
    return new View(array, offset + skipped, type, otherSteps, otherFirsts);
  }

  /** Returns whether a SIMD loop along an axis can use the elements where they lie. */
  boolean suitsLanesAlong(int axis) {
    return steps[axis] == 0 || steps[axis] == bytes();
  }
}
