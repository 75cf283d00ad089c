package dev.tartan.layout;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Which ranks hold which elements of a tensor of a given shape.
 *
 * <p>A distribution is a {@link Mesh} and one {@link Placement} for each tensor axis. Along mesh
 * axes that no placement uses, the tensor is replicated. A rank's shard holds that rank's indices
 * of each axis in ascending order.
 *
 * {@snippet :
 * Distribution rows = Distribution.split(4, 0, 1000, 600);
 * Distribution tiles = Distribution.replicated(Mesh.of("x", 2, "y", 2), 1000, 600)
 *     .withBlocks(0, "x")
 *     .withCyclic(1, 64, "y");
 * }
 *
 * <p>A distribution is an immutable value, and no method is collective. A negative tensor axis
 * counts from the end. The product of the extents may pass 2^63.
 */
public final class Distribution {
  private final Mesh mesh;
  private final Placement[] placements;
  private final int hash;

  private Distribution(Mesh mesh, Placement[] placements) {
    boolean[] used = new boolean[mesh.ndim()];
    for (Placement placement : placements) {
      placement.claim(mesh, used);
    }
    this.mesh = mesh;
    this.placements = placements;
    this.hash = 31 * mesh.hashCode() + Arrays.hashCode(placements);
  }

  /** Returns the distribution with these placements, one for each tensor axis. */
  public static Distribution of(Mesh mesh, List<Placement> placements) {
    return new Distribution(mesh, placements.toArray(new Placement[0]));
  }

  /** Returns the distribution in which each of {@code ranks} ranks holds everything. */
  public static Distribution replicated(int ranks, long... shape) {
    return replicated(Mesh.line(ranks), shape);
  }

  /** Returns the distribution in which every rank of a mesh holds everything. */
  public static Distribution replicated(Mesh mesh, long... shape) {
    Placement[] placements = new Placement[shape.length];
    Arrays.setAll(placements, axis -> Placement.whole(shape[axis]));
    return new Distribution(mesh, placements);
  }

  /** Returns the distribution that cuts one axis into even blocks, one for each rank. */
  public static Distribution split(int ranks, int axis, long... shape) {
    Distribution whole = replicated(ranks, shape);
    return whole.with(axis, Placement.blocks(whole.mesh, whole.extent(axis), 0));
  }

  /** Returns this distribution with an axis cut into even blocks over the named mesh axes. */
  public Distribution withBlocks(int axis, String... meshAxes) {
    return with(axis, Placement.blocks(mesh, extent(axis), mesh.axes(meshAxes)));
  }

  /**
   * Returns this distribution with an axis cut at stated boundaries over the named mesh axes. The
   * boundaries run from 0 to the extent, and are one more than the blocks.
   */
  public Distribution withBlocks(int axis, long[] boundaries, String... meshAxes) {
    Placement blocks = Placement.blocks(mesh, boundaries, mesh.axes(meshAxes));
    if (blocks.extent() != extent(axis)) {
      throw new IllegalArgumentException(
          "the boundaries end at %d, but axis %d has extent %d"
              .formatted(blocks.extent(), axis, extent(axis)));
    }
    return with(axis, blocks);
  }

  /** Returns this distribution with an axis dealt in blocks over the named mesh axes, in turn. */
  public Distribution withCyclic(int axis, long blockSize, String... meshAxes) {
    return with(axis, Placement.cyclic(mesh, extent(axis), blockSize, mesh.axes(meshAxes)));
  }

  /** Returns this distribution with an axis whole, and so replicated over its former mesh axes. */
  public Distribution withWhole(int axis) {
    return with(axis, Placement.whole(extent(axis)));
  }

  /** Returns this distribution with another placement, and with it the extent, for one axis. */
  public Distribution with(int axis, Placement placement) {
    if (placement.equals(placement(axis))) {
      return this;
    }
    Placement[] changed = placements.clone();
    changed[checked(axis)] = placement;
    return new Distribution(mesh, changed);
  }

  /** Returns the mesh. */
  public Mesh mesh() {
    return mesh;
  }

  /** Returns the number of tensor axes. */
  public int ndim() {
    return placements.length;
  }

  /** Returns the tensor's shape, in a new array. */
  public long[] shape() {
    long[] shape = new long[placements.length];
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = placements[axis].extent();
    }
    return shape;
  }

  /** Returns the length of a tensor axis. */
  public long extent(int axis) {
    return placement(axis).extent();
  }

  /** Returns how a tensor axis is cut. */
  public Placement placement(int axis) {
    return placements[checked(axis)];
  }

  /** Returns the placements of all tensor axes. */
  public List<Placement> placements() {
    return List.of(placements);
  }

  /** Returns whether all axes are whole. A split over a single rank still counts as a split. */
  public boolean isReplicated() {
    for (Placement placement : placements) {
      if (!placement.isWhole()) {
        return false;
      }
    }
    return true;
  }

  /** Returns the one axis that is not whole, or nothing if there are none or several. */
  public OptionalInt splitAxis() {
    OptionalInt found = OptionalInt.empty();
    for (int axis = 0; axis < placements.length; axis++) {
      if (!placements[axis].isWhole()) {
        if (found.isPresent()) {
          return OptionalInt.empty();
        }
        found = OptionalInt.of(axis);
      }
    }
    return found;
  }

  /** Returns the shape of a rank's shard, in a new array. */
  public long[] localShape(int rank) {
    long[] shape = new long[placements.length];
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = indices(rank, axis).size();
    }
    return shape;
  }

  /** Returns the global indices that a rank holds along an axis. */
  public IndexRuns indices(int rank, int axis) {
    if (rank < 0 || rank >= mesh.size()) {
      throw new IllegalArgumentException("mesh " + mesh + " has no rank " + rank);
    }
    Placement placement = placement(axis);
    return placement.indices(placement.partOfRank(rank));
  }

  /** Returns the lowest rank that holds the element at a global index. */
  public int owner(long... index) {
    checkLength(index);
    int rank = 0;
    for (int axis = 0; axis < index.length; axis++) {
      rank = placements[axis].rankOfPart(placements[axis].partOfIndex(index[axis]), rank);
    }
    return rank;
  }

  /** Returns where the element at a global index lies in the shards that hold it. */
  public long[] localIndex(long... index) {
    checkLength(index);
    long[] local = new long[index.length];
    Arrays.setAll(local, axis -> placements[axis].localIndex(index[axis]));
    return local;
  }

  private void checkLength(long[] index) {
    if (index.length != placements.length) {
      throw new IllegalArgumentException(
          "index " + Arrays.toString(index) + " does not fit shape " + Arrays.toString(shape()));
    }
  }

  private int checked(int axis) {
    if (axis < -placements.length || axis >= placements.length) {
      throw new IllegalArgumentException(
          "axis " + axis + " is out of range for shape " + Arrays.toString(shape()));
    }
    return axis < 0 ? axis + placements.length : axis;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Distribution that
            && hash == that.hash
            && mesh.equals(that.mesh)
            && Arrays.equals(placements, that.placements));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** Returns the placements and the mesh, as in {@code [8/x, 6/y%2] on (x=2, y=3)}. */
  @Override
  public String toString() {
    return Arrays.toString(placements) + " on " + mesh;
  }
}
