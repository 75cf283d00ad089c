package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.CopyPlan;
import dev.tartan.array.internal.copy.Nests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current block of one operand, packed as a matrix with a row for each summed index. Packing is
 * an ordinary strided copy, so it takes any index order, and kernels know nothing of strides.
 */
final class Panel {
  private static final int LINE_BYTES = 64;

  private final Role role;
  private final int elementBytes;
  private final Blocks kept;
  private final Blocks summed;
  private final long rowBytes;
  private final @Nullable CopyPlan[] packs;
  private final @Nullable CopyPlan[] unpacks;
  private long address;
  private long packedFrom;
  private int packedShape = -1;
  private int depth;
  private int width;

  Panel(Role role, int elementBytes, Blocks kept, Blocks summed) {
    this.role = role;
    this.elementBytes = elementBytes;
    this.kept = kept;
    this.summed = summed;
    // An odd number of cache lines spreads a column over all the sets of a cache.
    rowBytes = (Math.ceilDiv((long) kept.largest() * elementBytes, LINE_BYTES) | 1) * LINE_BYTES;
    packs = new CopyPlan[kept.shapes() * summed.shapes()];
    unpacks = new CopyPlan[packs.length];
  }

  /** The cycles for an element. Blocks without an array's contiguous axis waste cache lines. */
  static double packingCycles(List<Axis> batch, Role role, int elementBytes) {
    return Nests.indexOfStride(batch, role, elementBytes) < 0 ? 0.5 + elementBytes / 8.0 : 6;
  }

  /** The memory that the panel needs. Tiles at its edge read past a row, by less than this adds. */
  long byteSize() {
    return summed.largest() * rowBytes + 4 * LINE_BYTES;
  }

  void placeAt(long scratch) {
    address = scratch;
  }

  /** Packs the current block of the operand at {@code origin}, unless the panel holds it. */
  boolean pack(long origin) {
    long source = origin + kept.offset(role) + summed.offset(role);
    if (source == packedFrom && shape() == packedShape) {
      return false;
    }
    plan(packs, true).runHere(source, address);
    packedFrom = source;
    packedShape = shape();
    depth = summed.size();
    width = kept.size();
    return true;
  }

  /** Copies the panel to the current block of the array at {@code origin}. */
  void unpack(long origin) {
    plan(unpacks, false).runHere(address, origin + kept.offset(role) + summed.offset(role));
  }

  private int shape() {
    return kept.shape() * summed.shapes() + summed.shape();
  }

  private CopyPlan plan(@Nullable CopyPlan[] known, boolean inward) {
    CopyPlan plan = known[shape()];
    if (plan == null) {
      List<Axis> moves = new ArrayList<>();
      addMoves(kept.axes(), elementBytes, moves);
      addMoves(summed.axes(), rowBytes, moves);
      if (!inward) {
        moves.replaceAll(move -> new Axis(move.extent(), move.c(), 0, move.a()));
      }
      plan =
          CopyPlan.of(
              elementBytes, moves, inward ? CopyPlan.Cached.TARGET : CopyPlan.Cached.SOURCE);
      known[shape()] = plan;
    }
    return plan;
  }

  private void addMoves(List<Axis> axes, long firstStride, List<Axis> moves) {
    long stride = firstStride;
    for (Axis axis : axes) {
      moves.add(new Axis(axis.extent(), axis.stride(role), 0, stride));
      stride *= axis.extent();
    }
  }

  long address() {
    return address;
  }

  int elementBytes() {
    return elementBytes;
  }

  long rowBytes() {
    return rowBytes;
  }

  int depth() {
    return depth;
  }

  int width() {
    return width;
  }
}
