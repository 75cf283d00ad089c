package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.TiledFactory;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Require;
import dev.tartan.layout.internal.tiles.Blueprint;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Sectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Describes and makes symmetric and block-sparse tensors. They are cut into dense tiles, of which
 * only the unique, non-zero ones are stored and computed.
 *
 * <p>A tiled tensor equals the dense one that it stands for. It works in einsum, elementwise
 * functions, reductions and transposes; what has no tiled form is refused, with a message that
 * names {@link Tensor#toDense}. A description is immutable: each declaration returns a new one, and
 * all ranks must declare the same.
 */
public final class Tiled {
  private final Blueprint blueprint;

  private Tiled(Blueprint blueprint) {
    this.blueprint = blueprint;
  }

  /** Describes tensors of a shape, with no structure yet. Not collective. */
  public static Tiled of(long... shape) {
    return new Tiled(Blueprint.of(shape));
  }

  /**
   * Describes tensors with the shape, symmetry and sectors or blocks of another. A tensor that is
   * not tiled gives only its shape. Not collective.
   */
  public static Tiled like(Tensor tensor) {
    return value(tensor) instanceof TiledShard tiled
        ? new Tiled(Blueprint.like(tiled.structure()))
        : of(tensor.shape());
  }

  /** Declares that any two of these axes may change places. Not collective. */
  public Tiled symmetric(int... axes) {
    return new Tiled(blueprint.with(Mirror.among(ndim(), Axes.distinct(axes, ndim()), false)));
  }

  /** Declares that exchanging any two of these axes changes the sign. Not collective. */
  public Tiled antisymmetric(int... axes) {
    return new Tiled(blueprint.with(Mirror.among(ndim(), Axes.distinct(axes, ndim()), true)));
  }

  /**
   * Declares that exchanging the first half of these axes with the second conjugates the tensor:
   * {@code hermitian(0, 1)} for a matrix, {@code hermitian(0, 1, 2, 3)} for an operator on pairs.
   * Not collective.
   */
  public Tiled hermitian(int... axes) {
    return exchanging(axes, true);
  }

  /** Declares that (ij|kl) = (kl|ij), for these four axes. Not collective. */
  public Tiled pairExchange(int i, int j, int k, int l) {
    return exchanging(new int[] {i, j, k, l}, false);
  }

  private Tiled exchanging(int[] given, boolean conjugates) {
    int[] axes = Axes.distinct(given, ndim());
    int half = axes.length / 2;
    if (half == 0 || axes.length % 2 != 0) {
      throw new IllegalArgumentException(
          "hermitian exchanges two groups of as many axes, but got " + Arrays.toString(given));
    }
    int[] second = Arrays.copyOfRange(axes, half, axes.length);
    return new Tiled(
        blueprint.with(
            List.of(
                Mirror.exchange(ndim(), Arrays.copyOf(axes, half), second, false, conjugates))));
  }

  /**
   * Gives each index of an axis a sector label. An entry is zero unless its labels, each times its
   * axis's direction, add up to the {@link #charge}. Labels may come in any order, and an axis
   * without any counts as 0. Not collective.
   *
   * @param direction 1 or -1
   */
  public Tiled sectors(int axis, int direction, int[] labels) {
    return sectors(
        axis,
        direction,
        Arrays.stream(labels).mapToObj(each -> new int[] {each}).toArray(int[][]::new));
  }

  /** As {@link #sectors(int, int, int[])}, with a tuple for each index. Not collective. */
  public Tiled sectors(int axis, int direction, int[][] labels) {
    return new Tiled(
        blueprint.withLeg(
            Axes.normalize(axis, ndim()),
            direction,
            Arrays.stream(labels).map(Lists::of).toList()));
  }

  /**
   * Adds each place of the labels modulo a number, where 0 means plain integers. Not collective.
   */
  public Tiled moduli(int... moduli) {
    return new Tiled(blueprint.withModuli(Lists.of(moduli)));
  }

  /** Sets what the labels of a non-zero entry add up to, which is otherwise 0. Not collective. */
  public Tiled charge(int... charge) {
    return new Tiled(blueprint.withTotal(Lists.of(charge)));
  }

  /**
   * Declares that only some blocks, and their images under the symmetry, may be non-zero. Not
   * collective.
   *
   * @param sizes for each axis, the sizes of its consecutive blocks
   * @param blocks for each non-zero block, its number along each axis
   */
  public Tiled blocks(long[][] sizes, int[][] blocks) {
    return new Tiled(blueprint.withBlocks(sizes, blocks));
  }

  /** Returns the sector label of each index of an axis, as tuples. Not collective. */
  public int[][] labels(int axis) {
    return law().legs().get(Axes.normalize(axis, ndim())).labels().stream()
        .map(Lists::ints)
        .toArray(int[][]::new);
  }

  /** Returns the direction of an axis's sectors. Not collective. */
  public int direction(int axis) {
    return law().legs().get(Axes.normalize(axis, ndim())).direction();
  }

  /** Returns what the labels of a non-zero entry add up to. Not collective. */
  public int[] totalCharge() {
    return Lists.ints(law().total());
  }

  private Sectors law() {
    Sectors sectors = blueprint.sectorsByIndex();
    if (sectors == null) {
      throw new IllegalStateException("no axis has sectors in " + this);
    }
    return sectors;
  }

  /**
   * Returns a dense or tiled tensor in this structure. Images that differ slightly are averaged.
   * Collective.
   *
   * @throws IllegalArgumentException if an entry departs from the structure by more than 1e-10 of
   *     the largest one; 1e-5 in single precision, and at all for integers
   */
  public Tensor from(Tensor tensor) {
    return from(tensor, TiledFactory.defaultTolerance(tensor.dtype()));
  }

  /** As {@link #from(Tensor)}, with another share of the largest entry. Collective. */
  public Tensor from(Tensor tensor, double tolerance) {
    return tensor(TiledFactory.checked(blueprint, value(tensor), tolerance));
  }

  /**
   * Returns the nearest tensor of this structure: the average over the symmetry, without the blocks
   * that must be zero. Integers average to FLOAT64. Collective.
   */
  public Tensor project(Tensor tensor) {
    return tensor(TiledFactory.projected(blueprint, value(tensor)));
  }

  /**
   * Returns the tensor whose unique entries are a vector's. An entry is unique if it need not be
   * zero and its index is the greatest of its images, and they come in row-major order. For a
   * symmetric matrix that is the order of {@code numpy.tril_indices}. Collective.
   */
  public Tensor fromUnique(Tensor values) {
    return tensor(TiledFactory.fromUnique(blueprint, value(values)));
  }

  /**
   * Returns the tensor with the stored entries of a sparse one, each of which stands for its images
   * too. Entries that contradict the structure or each other are refused. Collective.
   */
  public Tensor fromEntries(Tensor sparse) {
    return tensor(TiledFactory.fromEntries(blueprint, value(sparse)));
  }

  /**
   * Returns the FLOAT64 tensor whose entries are a function of their index, with no dense copy. The
   * function is asked only within the allowed blocks, and only for the greatest index among an
   * entry's images, perhaps more than once. Several threads call it, each reusing one array.
   * Collective; if it throws on one rank, all throw.
   */
  public Tensor fromFunction(World world, ToDoubleFunction<long[]> function) {
    return tensor(
        TiledFactory.fromFunction(blueprint, WorldHandle.ranks(world), List.of(function)));
  }

  /** As {@link #fromFunction(World, ToDoubleFunction)}, for a COMPLEX128 tensor. Collective. */
  public Tensor fromFunction(
      World world, ToDoubleFunction<long[]> real, ToDoubleFunction<long[]> imag) {
    return tensor(
        TiledFactory.fromFunction(blueprint, WorldHandle.ranks(world), List.of(real, imag)));
  }

  /** Returns zeros in this structure. Collective. */
  public Tensor zeros(World world, DType dtype) {
    return tensor(TiledFactory.zeros(blueprint, WorldHandle.ranks(world), dtype));
  }

  /**
   * Returns the average of a dense or tiled tensor over all orders of some axes, as a tiled one. It
   * keeps the other symmetries and the sectors that still hold. Collective.
   */
  public static Tensor symmetrize(Tensor tensor, int... axes) {
    return tensor(TiledFactory.averaged(value(tensor), axes, false));
  }

  /**
   * As {@link #symmetrize}, with the sign of each order: (x - x^T) / 2 for two axes. Collective.
   */
  public static Tensor antisymmetrize(Tensor tensor, int... axes) {
    return tensor(TiledFactory.averaged(value(tensor), axes, true));
  }

  /** Returns whether a tensor is stored in tiles. Not collective. */
  public static boolean isTiled(Tensor tensor) {
    return value(tensor).isTiled();
  }

  /**
   * Returns how many entries all ranks store of a tiled tensor, or a dense one's size. Not
   * collective.
   */
  public static long storedSize(Tensor tensor) {
    return value(tensor) instanceof TiledShard tiled
        ? tiled.tiling().totalHeld()
        : Require.dense(value(tensor), "storedSize").size();
  }

  private int ndim() {
    return blueprint.axes().size();
  }

  /** Describes the shape and the structure. Not collective. */
  @Override
  public String toString() {
    return "Tiled("
        + Axes.format(blueprint.shape())
        + ", symmetry "
        + blueprint.generators()
        + (blueprint.legs().isEmpty() ? "" : ", sectors")
        + (blueprint.blocks() == null ? "" : ", listed blocks")
        + ")";
  }
}
