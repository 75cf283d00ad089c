package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.CopyPlan.Cached;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy seen as many matrix transposes. A row of the source matrix is a chain of axes that lie end
 * to end in the source, and a row of the target one is a chain of other axes that do so in the
 * target. Chains make short axes, such as a quantum state's, as fast as long ones.
 */
final class Transposition {
  private static final long STREAMED_ROW_BYTES = 8192;
  private static final long CACHED_ROW_BYTES = 512;

  /** A {@link StagedTile} has about this size, and rows of about this length in the target. */
  private static final long STAGED_BYTES = 512 << 10;

  private static final long STAGED_ROW_BYTES = 2048;

  private static final int FEW_ROWS = 16;

  /** Fewer elements than this do not repay loading a kernel. */
  private static final long FEWEST_ELEMENTS = 1024;

  /** No SIMD kernel needs longer rows. */
  private static final long SIMD_SIDE = 16;

  private final int elementBytes;
  private final List<Axis> axes;
  private final Cached cached;
  private final Box box;
  private final Chain sourceRow;
  private final Chain targetRow;
  private final long shorterRow;
  private final @Nullable Transposer simd;

  /** The axes, by index, that make up one contiguous row. */
  private final class Chain {
    private final Role role;
    private final long wantedBytes;
    private final List<Integer> members = new ArrayList<>();
    private long bytes = elementBytes;
    private boolean ended;

    Chain(Role role, long wantedBytes) {
      this.role = role;
      this.wantedBytes = wantedBytes;
    }

    void extend(Chain other) {
      int next = Nests.indexOfStride(axes, role, bytes);
      if (next < 0 || other.members.contains(next)) {
        ended = true;
        return;
      }
      members.add(next);
      box.set(next, Math.ceilDiv(wantedBytes, bytes));
      bytes *= box.size(next);
      ended = bytes >= wantedBytes || box.size(next) < axes.get(next).extent();
    }

    List<Axis> within(List<Axis> inner) {
      List<Axis> row = new ArrayList<>(members.size());
      for (int member : members) {
        row.add(inner.get(member));
      }
      return row;
    }
  }

  private Transposition(int elementBytes, List<Axis> axes, Cached cached) {
    this.cached = cached;
    this.elementBytes = elementBytes;
    this.axes = axes;
    box = new Box(axes);
    long stagedRows = Math.clamp(STAGED_ROW_BYTES / elementBytes, 256, 1024);
    sourceRow =
        new Chain(
            Role.A,
            switch (cached) {
              case TARGET -> STREAMED_ROW_BYTES;
              case SOURCE -> CACHED_ROW_BYTES;
              case NEITHER -> STAGED_BYTES / stagedRows;
            });
    targetRow =
        new Chain(
            Role.C,
            switch (cached) {
              case TARGET -> CACHED_ROW_BYTES;
              case SOURCE -> STREAMED_ROW_BYTES;
              case NEITHER -> stagedRows * elementBytes;
            });
    while (!sourceRow.ended || !targetRow.ended) {
      if (targetRow.ended || (!sourceRow.ended && sourceRow.bytes < targetRow.bytes)) {
        sourceRow.extend(targetRow);
      } else {
        targetRow.extend(sourceRow);
      }
    }
    shorterRow = Math.min(sourceRow.bytes, targetRow.bytes) / elementBytes;
    simd = SimdTransposer.find(elementBytes, shorterRow, Nests.count(axes));
  }

  /** Returns null unless both rows are long enough for a kernel. */
  static @Nullable Transposition find(int elementBytes, List<Axis> axes, Cached cached) {
    if (Nests.count(axes) < FEWEST_ELEMENTS) {
      return null;
    }
    // Wide elements gain too little from a stage to repay a buffer that fills the cache.
    boolean direct =
        cached == Cached.NEITHER
            && elementBytes >= Long.BYTES
            && SecondLevelCache.BYTES <= STAGED_BYTES;
    Transposition found = new Transposition(elementBytes, axes, direct ? Cached.TARGET : cached);
    long sourceRows = found.targetRow.bytes / elementBytes;
    long targetRows = found.sourceRow.bytes / elementBytes;
    return found.kernel(sourceRows, targetRows) == null ? null : found;
  }

  private @Nullable Transposer kernel(long sourceRows, long targetRows) {
    if (simd != null && Math.min(sourceRows, targetRows) >= Math.min(shorterRow, SIMD_SIDE)) {
      return simd;
    }
    if (sourceRows < Transposer.BAND_ROWS || sourceRows * targetRows < 64 || targetRows < 2) {
      return null;
    }
    return switch (elementBytes) {
      case 1 -> new Scalar1Transposer();
      case 2 -> new Scalar2Transposer();
      case 4 -> new Scalar4Transposer();
      case 8 -> new Scalar8Transposer();
      default -> new Scalar16Transposer();
    };
  }

  List<Box.Piece> pieces() {
    return box.pieces();
  }

  /** The tile for one of the {@link #pieces}; one that is too thin goes element by element. */
  Tile tile(List<Axis> inner) {
    long[] sourceRows = Nests.offsets(targetRow.within(inner), Role.A);
    long[] targetRows = Nests.offsets(sourceRow.within(inner), Role.C);
    Transposer kernel = kernel(sourceRows.length, targetRows.length);
    if (kernel == null) {
      return Tile.elements(elementBytes, inner);
    }
    long sourceBytes = (long) targetRows.length * elementBytes;
    // A source of a few long rows streams well as it is, and its target rows are too short to.
    boolean fewRows = sourceRows.length <= FEW_ROWS && sourceRows.length < targetRows.length;
    if (cached != Cached.TARGET && !fewRows) {
      boolean staged = cached == Cached.NEITHER && targetRows.length > FEW_ROWS;
      return staged
          ? new StagedTile(kernel, elementBytes, sourceRows, targetRows)
          : new BandedTile(kernel, elementBytes, sourceRows, targetRows);
    }
    return (source, target) -> {
      if (sourceBytes < Prefetch.SHORTEST_STREAM_BYTES) {
        Prefetch.rows(source, sourceRows, sourceBytes);
      }
      kernel.transpose(source, sourceRows, target, targetRows);
    };
  }
}
