package dev.tartan.cuda.internal;

import static dev.tartan.cuda.internal.Hardware.LANE_BITS;

import dev.tartan.layout.LinearLayout;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The layouts in which a permutation loads and stores. In each, the lanes take the five index bits
 * that are fastest in that side's memory, so that a warp's accesses coalesce. Extents count as
 * rounded up to powers of two.
 */
record TileLayouts(LinearLayout load, LinearLayout store) {
  private static final int TILE_BITS = 10;
  private static final int REGISTER_BITS = 2;

  /** Shuffles need a register for each exchange, so beyond this shared memory is cheaper. */
  private static final int MOST_SHUFFLED_BITS = 3;

  /** One bit of the index along a source axis. */
  private record Bit(int axis, int place) {}

  /** For a row-major source, and a row-major target whose axis i is the source's axes[i]. */
  static TileLayouts of(long[] shape, int[] axes) {
    int[] widths = new int[shape.length];
    int total = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      widths[axis] = Long.SIZE - Long.numberOfLeadingZeros(shape[axis] - 1);
      total += widths[axis];
    }
    // A tensor smaller than a warp gets lanes that are always masked.
    widths[0] += Math.max(0, LANE_BITS - total);
    List<Bit> source = fastestFirst(widths, IntStream.range(0, shape.length).toArray());
    List<Bit> target = fastestFirst(widths, axes);

    Set<Bit> tile = new LinkedHashSet<>(source.subList(0, LANE_BITS));
    tile.addAll(target.subList(0, LANE_BITS));
    int exchanged = tile.size() - LANE_BITS;
    for (int i = LANE_BITS; i < source.size(); i++) {
      for (Bit bit : List.of(source.get(i), target.get(i))) {
        if (tile.size() < TILE_BITS) {
          tile.add(bit);
        }
      }
    }
    int registerBits =
        exchanged > MOST_SHUFFLED_BITS ? REGISTER_BITS : Math.max(exchanged, REGISTER_BITS);
    List<Bit> blocks = source.stream().filter(bit -> !tile.contains(bit)).toList();
    List<Bit> chosen = List.copyOf(tile);
    return new TileLayouts(
        layout(widths, source, chosen, registerBits, blocks),
        layout(widths, target, chosen, registerBits, blocks));
  }

  private static List<Bit> fastestFirst(int[] widths, int[] order) {
    List<Bit> bits = new ArrayList<>();
    for (int i = order.length - 1; i >= 0; i--) {
      for (int place = 0; place < widths[order[i]]; place++) {
        bits.add(new Bit(order[i], place));
      }
    }
    return bits;
  }

  /** The bits chosen last go to the warps, so that both sides give them the same if they can. */
  private static LinearLayout layout(
      int[] widths, List<Bit> memory, List<Bit> tile, int registerBits, List<Bit> blocks) {
    List<Bit> lanes = memory.subList(0, LANE_BITS);
    List<Bit> rest = tile.stream().filter(bit -> !lanes.contains(bit)).toList();
    List<Bit> warps = rest.subList(Math.min(registerBits, rest.size()), rest.size());
    List<Bit> registers =
        memory.stream().filter(bit -> rest.contains(bit) && !warps.contains(bit)).toList();
    return LinearLayout.onto(
            IntStream.range(0, widths.length)
                .mapToObj(axis -> new LinearLayout.Dim("dim" + axis, 1L << widths[axis]))
                .toArray(LinearLayout.Dim[]::new))
        .withInput(Hardware.REGISTER, bases(registers, widths.length))
        .withInput(Hardware.LANE, bases(lanes, widths.length))
        .withInput(Hardware.WARP, bases(warps, widths.length))
        .withInput(Hardware.BLOCK, bases(blocks, widths.length));
  }

  private static long[][] bases(List<Bit> bits, int ndim) {
    long[][] bases = new long[bits.size()][ndim];
    for (int i = 0; i < bases.length; i++) {
      bases[i][bits.get(i).axis] = 1L << bits.get(i).place;
    }
    return bases;
  }
}
