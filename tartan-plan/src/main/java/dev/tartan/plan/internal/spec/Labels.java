package dev.tartan.plan.internal.spec;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The index labels of a tensor's axes, in order. An immutable value. */
public final class Labels {
  /** Where sizes stop growing, so that estimates stay finite. */
  public static final double LARGEST_SIZE = 1e300;

  /** The labels of a scalar. */
  public static final Labels NONE = new Labels(new int[0]);

  private final int[] labels;

  private Labels(int[] labels) {
    this.labels = labels;
  }

  /** These labels, copied. */
  public static Labels of(int... labels) {
    return new Labels(labels.clone());
  }

  /** The number of axes. */
  public int count() {
    return labels.length;
  }

  /** The label of an axis. */
  public int get(int axis) {
    return labels[axis];
  }

  /** The labels in a new array. */
  public int[] toArray() {
    return labels.clone();
  }

  /** The labels in order. */
  public IntStream stream() {
    return Arrays.stream(labels);
  }

  /** The first axis with {@code label}, or -1. */
  public int indexOf(int label) {
    for (int axis = 0; axis < labels.length; axis++) {
      if (labels[axis] == label) {
        return axis;
      }
    }
    return -1;
  }

  /** Whether some axis has {@code label}. */
  public boolean contains(int label) {
    return indexOf(label) >= 0;
  }

  /** Whether every label of {@code other} is here. */
  public boolean containsAll(Labels other) {
    return other.filter(this::contains).count() == other.count();
  }

  /** Whether some label of {@code other} is here. */
  public boolean meets(Labels other) {
    return other.filter(this::contains).count() > 0;
  }

  /** Whether both have the same labels, in any order. */
  public boolean sameSet(Labels other) {
    return containsAll(other) && other.containsAll(this);
  }

  /** Whether {@code label} is on several axes. */
  public boolean repeats(int label) {
    return filter(other -> other == label).count() > 1;
  }

  /** Whether any label is on several axes. */
  public boolean hasRepeats() {
    return union(NONE).count() < count();
  }

  /** Each label of this and then of {@code other} once, in order of first appearance. */
  public Labels union(Labels other) {
    int[] all = Arrays.copyOf(labels, labels.length + other.labels.length);
    System.arraycopy(other.labels, 0, all, labels.length, other.labels.length);
    Labels joined = new Labels(all);
    int[] distinct = new int[all.length];
    int count = 0;
    for (int axis = 0; axis < all.length; axis++) {
      if (joined.indexOf(all[axis]) == axis) {
        distinct[count++] = all[axis];
      }
    }
    return new Labels(Arrays.copyOf(distinct, count));
  }

  /** The labels that {@code other} lacks. */
  public Labels minus(Labels other) {
    return filter(label -> !other.contains(label));
  }

  /** The labels that pass {@code test}, in order. */
  public Labels filter(IntPredicate test) {
    int[] kept = new int[labels.length];
    int count = 0;
    for (int label : labels) {
      if (test.test(label)) {
        kept[count++] = label;
      }
    }
    return new Labels(Arrays.copyOf(kept, count));
  }

  /** The axes to transpose a tensor with these labels by, so that it has {@code target}. */
  public int[] axesOf(Labels target) {
    int[] axes = new int[target.count()];
    Arrays.setAll(axes, axis -> indexOf(target.get(axis)));
    return axes;
  }

  /**
   * The product of the extents. It stops at LARGEST_SIZE, so that a density of 0 still cancels it.
   */
  public double size(IntToDoubleFunction extentByLabel) {
    double size = 1;
    for (int label : labels) {
      size = Math.min(LARGEST_SIZE, size * extentByLabel.applyAsDouble(label));
    }
    return size;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Labels that && Arrays.equals(labels, that.labels);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(labels);
  }

  @Override
  public String toString() {
    return Arrays.toString(labels);
  }
}
