package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;

/** Where an array's elements lie along the axes of a {@link Space}. */
final class View {
  /** The array's place among a run's addresses. */
  final int array;

  final DType type;

  /** In bytes. */
  final long[] steps;

  /** For each axis, the element at position 0. Later ones follow cyclically. */
  final long[] firsts;

  /** The set of axes along which the elements differ, as bits. */
  final long axes;

  View(int array, DType type, long[] steps, long[] firsts) {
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

  /** Returns whether a SIMD loop along an axis can use the elements where they lie. */
  boolean suitsLanesAlong(int axis) {
    return steps[axis] == 0 || steps[axis] == bytes();
  }
}
