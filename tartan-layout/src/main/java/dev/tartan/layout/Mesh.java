package dev.tartan.layout;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a world, arranged as a grid with named axes.
 *
 * <p>Ranks are numbered in row-major order: on {@code Mesh.of("x", 2, "y", 3)}, rank 4 lies at x=1,
 * y=1. A mesh is an immutable value, and no method is collective.
 */
public final class Mesh {
  private final List<String> names;
  private final int[] sizes;
  private final int[] strides;
  private final int size;
  private final int hash;

  private Mesh(List<String> names, int[] sizes) {
    if (names.size() != sizes.length) {
      throw new IllegalArgumentException(
          "a mesh needs one size for each axis, but got "
              + names
              + " and "
              + Arrays.toString(sizes));
    }
    if (new HashSet<>(names).size() != names.size() || names.contains("")) {
      throw new IllegalArgumentException("mesh axes need distinct, non-empty names: " + names);
    }
    this.names = names;
    this.sizes = sizes;
    this.strides = new int[sizes.length];
    long ranks = 1;
    for (int axis = sizes.length - 1; axis >= 0; axis--) {
      strides[axis] = (int) ranks;
      ranks *= sizes[axis];
      if (sizes[axis] < 1 || ranks > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "mesh sizes must be positive, with a product below 2^31: " + Arrays.toString(sizes));
      }
    }
    this.size = (int) ranks;
    this.hash = 31 * names.hashCode() + Arrays.hashCode(sizes);
  }

  /** Returns the mesh with the single axis {@code "ranks"}, which plain splits use. */
  public static Mesh line(int ranks) {
    return of("ranks", ranks);
  }

  /** Returns a mesh of one axis. */
  public static Mesh of(String name, int size) {
    return of(List.of(name), size);
  }

  /** Returns a mesh of two axes; ranks are consecutive along the second. */
  public static Mesh of(String name0, int size0, String name1, int size1) {
    return of(List.of(name0, name1), size0, size1);
  }

  /** Returns a mesh of three axes; ranks are consecutive along the third. */
  public static Mesh of(String name0, int size0, String name1, int size1, String name2, int size2) {
    return of(List.of(name0, name1, name2), size0, size1, size2);
  }

  /** Returns a mesh of any number of axes; ranks are consecutive along the last. */
  public static Mesh of(List<String> names, int... sizes) {
    return new Mesh(List.copyOf(names), sizes.clone());
  }

  /** Returns the number of ranks. */
  public int size() {
    return size;
  }

  /** Returns the number of positions along an axis. */
  public int size(int axis) {
    return sizes[checked(axis)];
  }

  /** Returns the number of axes. */
  public int ndim() {
    return sizes.length;
  }

  /** Returns the names of the axes, slowest first. */
  public List<String> names() {
    return names;
  }

  /** Returns the number of the axis with this name. */
  public int axis(String name) {
    int axis = names.indexOf(name);
    if (axis < 0) {
      throw new IllegalArgumentException("mesh " + this + " has no axis named '" + name + "'");
    }
    return axis;
  }

  /** Returns the difference in rank between neighbours along an axis. */
  public int stride(int axis) {
    return strides[checked(axis)];
  }

  /** Returns a rank's position along an axis. */
  public int coordinate(int rank, int axis) {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException("mesh " + this + " has no rank " + rank);
    }
    return rank / stride(axis) % sizes[axis];
  }

  /** Returns the rank at a position, given as one coordinate for each axis. */
  public int rank(int... coordinates) {
    boolean inside = coordinates.length == sizes.length;
    int rank = 0;
    for (int axis = 0; inside && axis < sizes.length; axis++) {
      inside = coordinates[axis] >= 0 && coordinates[axis] < sizes[axis];
      rank += coordinates[axis] * strides[axis];
    }
    if (!inside) {
      throw new IllegalArgumentException(
          "mesh " + this + " has no position " + Arrays.toString(coordinates));
    }
    return rank;
  }

  int[] axes(String... axisNames) {
    return Arrays.stream(axisNames).mapToInt(this::axis).toArray();
  }

  private int checked(int axis) {
    if (axis < 0 || axis >= sizes.length) {
      throw new IllegalArgumentException("mesh " + this + " has no axis " + axis);
    }
    return axis;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Mesh that
            && hash == that.hash
            && Arrays.equals(sizes, that.sizes)
            && names.equals(that.names));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** Returns the axes and their sizes, as in {@code (x=2, y=3)}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int axis = 0; axis < sizes.length; axis++) {
      text.add(names.get(axis) + "=" + sizes[axis]);
    }
    return text.toString();
  }
}
