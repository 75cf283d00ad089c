package dev.tartan.layout;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How one axis of a tensor is cut into parts, and which ranks hold each part.
 *
 * <p>There is one part for each position on the placement's mesh axes, counted in row-major order
 * of those axes as they were given. With no mesh axes, the axis is whole. A placement is an
 * immutable value, and no method is collective.
 */
public final class Placement {
  /** The ways to cut an axis. */
  public enum Kind {
    /** Not cut: every rank has all indices. */
    WHOLE,
    /** One range of indices for each part; ranges may be uneven or empty. */
    BLOCKS,
    /** Blocks of one size, dealt to the parts in turn. */
    CYCLIC
  }

  private static final Mesh NO_MESH = Mesh.line(1);
  private static final int[] NO_AXES = {};
  private static final long[] EVEN = {};

  private final Mesh mesh;
  private final int[] meshAxes;
  private final long extent;
  private final int parts;
  // Zero unless cyclic.
  private final long blockSize;
  // Even boundaries stay implicit, so that planning for thousands of ranks allocates nothing.
  private final long[] boundaries;
  private final int hash;

  private Placement(Mesh mesh, int[] meshAxes, long extent, long blockSize, long[] boundaries) {
    if (extent < 0) {
      throw new IllegalArgumentException("an axis cannot have the negative extent " + extent);
    }
    this.mesh = mesh;
    this.meshAxes = meshAxes;
    this.extent = extent;
    this.parts = countParts(mesh, meshAxes);
    this.blockSize = blockSize;
    this.boundaries = boundaries;
    int cut = 31 * Long.hashCode(blockSize) + Arrays.hashCode(boundaries);
    this.hash = 31 * (31 * Long.hashCode(extent) + Arrays.hashCode(meshAxes)) + cut;
  }

  /** Returns the placement of an axis that is not cut. It suits any mesh. */
  public static Placement whole(long extent) {
    return new Placement(NO_MESH, NO_AXES, extent, 0, EVEN);
  }

  /** Returns blocks that differ in size by at most one, the larger ones first. */
  public static Placement blocks(Mesh mesh, long extent, int... meshAxes) {
    return meshAxes.length == 0
        ? whole(extent)
        : new Placement(mesh, meshAxes.clone(), extent, 0, EVEN);
  }

  /**
   * Returns blocks in which part p runs from {@code boundaries[p]} up to {@code boundaries[p + 1]}.
   * The boundaries start at 0, never decrease, and end at the axis's extent.
   */
  public static Placement blocks(Mesh mesh, long[] boundaries, int... meshAxes) {
    long[] cuts = boundaries.clone();
    int parts = countParts(mesh, meshAxes);
    boolean valid = cuts.length == parts + 1 && cuts[0] == 0;
    for (int part = 0; valid && part < parts; part++) {
      valid = cuts[part] <= cuts[part + 1];
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "%d blocks need %d boundaries that start at 0 and never decrease, but got %s"
              .formatted(parts, parts + 1, Arrays.toString(cuts)));
    }
    Placement even = blocks(mesh, cuts[parts], meshAxes);
    return Arrays.equals(cuts, even.boundaries())
        ? even
        : new Placement(mesh, even.meshAxes, even.extent, 0, cuts);
  }

  /** Returns blocks of {@code blockSize} indices, dealt to the parts in turn. */
  public static Placement cyclic(Mesh mesh, long extent, long blockSize, int... meshAxes) {
    if (blockSize < 1 || blockSize > Long.MAX_VALUE / countParts(mesh, meshAxes)) {
      throw new IllegalArgumentException(
          "a cyclic block size must be positive, and one round of blocks shorter than 2^63, but got "
              + blockSize);
    }
    return meshAxes.length == 0
        ? whole(extent)
        : new Placement(mesh, meshAxes.clone(), extent, blockSize, EVEN);
  }

  private static int countParts(Mesh mesh, int[] meshAxes) {
    int parts = 1;
    for (int i = 0; i < meshAxes.length; i++) {
      parts *= mesh.size(meshAxes[i]);
      for (int j = 0; j < i; j++) {
        if (meshAxes[i] == meshAxes[j]) {
          throw usedTwice(mesh, meshAxes[i]);
        }
      }
    }
    return parts;
  }

  /** Returns how the axis is cut. */
  public Kind kind() {
    return isWhole() ? Kind.WHOLE : blockSize == 0 ? Kind.BLOCKS : Kind.CYCLIC;
  }

  /** Returns whether the axis lies over no mesh axis. */
  public boolean isWhole() {
    return meshAxes.length == 0;
  }

  /** Returns the length of the tensor axis. */
  public long extent() {
    return extent;
  }

  /** Returns a copy of the numbers of the mesh axes that this axis lies over, slowest first. */
  public int[] meshAxes() {
    return meshAxes.clone();
  }

  /** Returns the number of parts, which is the product of the sizes of the mesh axes. */
  public int parts() {
    return parts;
  }

  /** Returns the size of a cyclic placement's blocks, or 0 for the other kinds. */
  public long blockSize() {
    return blockSize;
  }

  /**
   * Returns, in a new array, the running totals of the parts' sizes from 0 to the extent. Unless
   * the placement is cyclic, these are where the parts begin and end.
   */
  public long[] boundaries() {
    long[] totals = new long[parts + 1];
    for (int part = 0; part < parts; part++) {
      totals[part + 1] = totals[part] + indices(part).size();
    }
    return totals;
  }

  /** Returns the number of indices in the largest part. */
  public long largestPart() {
    if (parts == 1) {
      return extent;
    }
    long largest = indices(0).size();
    for (int part = 1; part < boundaries.length - 1; part++) {
      largest = Math.max(largest, boundaries[part + 1] - boundaries[part]);
    }
    return largest;
  }

  /** Returns the part that a rank holds. */
  public int partOfRank(int rank) {
    int part = 0;
    for (int axis : meshAxes) {
      part = part * mesh.size(axis) + mesh.coordinate(rank, axis);
    }
    return part;
  }

  /** Returns the rank that holds {@code part} and lies with {@code rank} on all other mesh axes. */
  public int rankOfPart(int part, int rank) {
    int rest = checkedPart(part);
    int holder = rank;
    for (int i = meshAxes.length - 1; i >= 0; i--) {
      int axis = meshAxes[i];
      holder += (rest % mesh.size(axis) - mesh.coordinate(rank, axis)) * mesh.stride(axis);
      rest /= mesh.size(axis);
    }
    return holder;
  }

  /** Returns the global indices of a part. */
  public IndexRuns indices(int part) {
    checkedPart(part);
    if (blockSize == 0 || parts == 1) {
      return IndexRuns.range(boundary(part), boundary(part + 1));
    }
    long period = blockSize * parts;
    long first = part * blockSize;
    long size = extent / period * blockSize + Math.clamp(extent % period - first, 0, blockSize);
    return new IndexRuns(Math.min(first, extent), size, blockSize, period);
  }

  /** Returns the part that contains a global index. */
  public int partOfIndex(long index) {
    if (index < 0 || index >= extent) {
      throw new IllegalArgumentException(
          "index " + index + " is out of range for an axis of extent " + extent);
    }
    if (parts == 1) {
      return 0;
    }
    if (blockSize != 0) {
      return (int) (index / blockSize % parts);
    }
    if (boundaries.length == 0) {
      long small = extent / parts;
      long larger = extent % parts;
      return (int) (index < larger * (small + 1) ? index / (small + 1) : (index - larger) / small);
    }
    // The last part that starts at or before the index: earlier ones that start there are empty.
    int low = 0;
    for (int high = parts - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (boundaries[middle] <= index) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Returns the position of a global index within the part that contains it. */
  public long localIndex(long index) {
    int part = partOfIndex(index);
    return blockSize == 0
        ? index - boundary(part)
        : index / (blockSize * parts) * blockSize + index % blockSize;
  }

  /** Marks this placement's axes of {@code on} as used, and throws if it cannot have them. */
  void claim(Mesh on, boolean[] used) {
    if (!isWhole() && !mesh.equals(on)) {
      throw new IllegalArgumentException("a placement on mesh " + mesh + " does not fit " + on);
    }
    for (int axis : meshAxes) {
      if (used[axis]) {
        throw usedTwice(mesh, axis);
      }
      used[axis] = true;
    }
  }

  private static IllegalArgumentException usedTwice(Mesh mesh, int axis) {
    return new IllegalArgumentException(
        "mesh axis '" + mesh.names().get(axis) + "' can cut only one tensor axis, and only once");
  }

  private long boundary(int part) {
    return boundaries.length != 0
        ? boundaries[part]
        : extent / parts * part + Math.min(part, extent % parts);
  }

  private int checkedPart(int part) {
    if (part < 0 || part >= parts) {
      throw new IllegalArgumentException("there is no part " + part + " among " + parts);
    }
    return part;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Placement that
            && hash == that.hash
            && extent == that.extent
            && blockSize == that.blockSize
            && Arrays.equals(meshAxes, that.meshAxes)
            && Arrays.equals(boundaries, that.boundaries)
            && mesh.equals(that.mesh));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** Returns {@code 8} if whole, else {@code 8/x}, {@code 8/x+y[0,1,5,8,8]} or {@code 8/x%2}. */
  @Override
  public String toString() {
    if (isWhole()) {
      return Long.toString(extent);
    }
    StringJoiner over = new StringJoiner("+", extent + "/", "");
    for (int axis : meshAxes) {
      over.add(mesh.names().get(axis));
    }
    if (blockSize != 0) {
      return over + "%" + blockSize;
    }
    return over + (boundaries.length == 0 ? "" : Arrays.toString(boundaries).replace(" ", ""));
  }
}
