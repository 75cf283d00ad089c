package dev.tartan.cuda.internal;

import static dev.tartan.cuda.internal.Hardware.LANES;

import dev.tartan.layout.LinearLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The plan of a kernel that permutes the axes of a row-major array. Each block loads a tile,
 * converts it from the load's layout to the store's, and stores it; edge tiles are masked.
 */
public final class PermutationKernel {
  /** A source axis: its extent, how it is tiled, and where its index leads on either side. */
  record Axis(long extent, long tile, long tilesInside, Access load, Access store) {
    long tiles() {
      return Math.ceilDiv(extent, tile);
    }

    long origin(long block) {
      return block / tilesInside % tiles() * tile;
    }
  }

  /** The index within the tile that a thread's register has, and that index's stride in memory. */
  record Access(ThreadIndex index, long stride) {}

  private final int elementBytes;
  private final TileLayouts layouts;
  private final Conversion conversion;
  private final List<Axis> axes = new ArrayList<>();

  PermutationKernel(long[] shape, int[] order, int elementBytes, TileLayouts layouts) {
    this.elementBytes = elementBytes;
    this.layouts = layouts;
    this.conversion = ConversionPlanner.plan(layouts.load(), layouts.store(), elementBytes);
    long[] storeStrides = new long[shape.length];
    long stride = 1;
    for (int i = order.length - 1; i >= 0; i--) {
      storeStrides[order[i]] = stride;
      stride *= shape[order[i]];
    }
    stride = 1;
    long tilesInside = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      Access load = new Access(index(layouts.load(), axis), stride);
      Access store = new Access(index(layouts.store(), axis), storeStrides[axis]);
      axes.addFirst(new Axis(shape[axis], tileExtent(axis), tilesInside, load, store));
      stride *= shape[axis];
      tilesInside *= axes.getFirst().tiles();
    }
  }

  /** Plans for a result whose axis i is the source's {@code axes[i]}. */
  public static PermutationKernel plan(long[] shape, int[] axes, int elementBytes) {
    if (!Arrays.equals(
        Arrays.stream(axes).sorted().toArray(), IntStream.range(0, shape.length).toArray())) {
      throw new IllegalArgumentException(
          Arrays.toString(axes) + " is not an order of all " + shape.length + " axes");
    }
    long paddedBits =
        Arrays.stream(shape).map(extent -> Long.SIZE - Long.numberOfLeadingZeros(extent - 1)).sum();
    if (Arrays.stream(shape).anyMatch(extent -> extent < 1) || paddedBits > 62) {
      throw new IllegalArgumentException(
          "shape " + Arrays.toString(shape) + " is empty or too large for a kernel");
    }
    // Axes that stay side by side act as one, which leaves fewer edges to mask.
    int[] kept = Arrays.stream(axes).filter(axis -> shape[axis] > 1).toArray();
    int[] sorted = Arrays.stream(kept).sorted().toArray();
    long[] merged = new long[shape.length];
    int head = -1;
    for (int i = 0; i < kept.length; i++) {
      int place = Arrays.binarySearch(sorted, kept[i]);
      head = i > 0 && place > 0 && sorted[place - 1] == kept[i - 1] ? head : kept[i];
      merged[head] = Math.max(1, merged[head]) * shape[kept[i]];
    }
    int[] heads = Arrays.stream(sorted).filter(axis -> merged[axis] > 0).toArray();
    long[] extents = Arrays.stream(heads).mapToLong(axis -> merged[axis]).toArray();
    int[] order =
        Arrays.stream(kept)
            .map(axis -> Arrays.binarySearch(heads, axis))
            .filter(i -> i >= 0)
            .toArray();
    if (heads.length == 0) {
      extents = new long[] {1};
      order = new int[] {0};
    }
    return new PermutationKernel(extents, order, elementBytes, TileLayouts.of(extents, order));
  }

  private ThreadIndex index(LinearLayout layout, int axis) {
    return new ThreadIndex(
        Integer.numberOfTrailingZeros(registers()),
        Integer.numberOfTrailingZeros(threads()),
        (register, thread) -> layout.apply(register, thread % LANES, thread / LANES, 0)[axis]);
  }

  private long tileExtent(int axis) {
    return Hardware.TILE_LEVELS.stream()
            .flatMap(level -> Arrays.stream(layouts.load().bases(level)))
            .mapToLong(image -> image[axis])
            .reduce(0, (a, b) -> a | b)
        + 1;
  }

  /** The kernel in CUDA C++, under a comment that describes the plan. It needs no headers. */
  public String source() {
    return KernelSource.of(this);
  }

  int elementBytes() {
    return elementBytes;
  }

  TileLayouts layouts() {
    return layouts;
  }

  Conversion conversion() {
    return conversion;
  }

  List<Axis> axes() {
    return axes;
  }

  int registers() {
    return 1 << layouts.load().bases(Hardware.REGISTER).length;
  }

  int threads() {
    return LANES << layouts.load().bases(Hardware.WARP).length;
  }

  long tiles() {
    return axes.getFirst().tiles() * axes.getFirst().tilesInside;
  }
}
