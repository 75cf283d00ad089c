package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current block of one array as a CBLAS matrix: in place if it is one, and else in a panel. */
final class BlasBlock implements AutoCloseable {
  private final Role role;
  private final int elementBytes;
  private final Blocks rows;
  private final Blocks columns;
  private final boolean transposed;
  private final boolean alwaysPacked;
  private final Panel panel;
  private @Nullable Strided memory;
  private boolean inPlace;
  private long address;

  /** A {@code transposed} block is packed with its columns contiguous, and not its rows. */
  BlasBlock(
      Role role,
      int elementBytes,
      Blocks rows,
      Blocks columns,
      boolean transposed,
      boolean alwaysPacked) {
    this.alwaysPacked = alwaysPacked;
    this.role = role;
    this.elementBytes = elementBytes;
    this.rows = rows;
    this.columns = columns;
    this.transposed = transposed;
    panel =
        transposed
            ? new Panel(role, elementBytes, rows, columns)
            : new Panel(role, elementBytes, columns, rows);
  }

  /** Moves to the current block of the array at {@code origin}, which it reads if {@code load}. */
  Gemm.Matrix locate(long origin, boolean load) {
    long rowStride = stride(rows.axes(), role, elementBytes);
    long columnStride = stride(columns.axes(), role, elementBytes);
    var matrix = new Gemm.Matrix(rows.size(), columns.size(), rowStride, columnStride);
    inPlace = !alwaysPacked && (role == Role.C ? matrix.fitsAsOutput() : matrix.fits());
    if (inPlace) {
      address = origin + rows.offset(role) + columns.offset(role);
      return matrix;
    }
    if (memory == null) {
      memory = Strided.empty(DType.INT8, panel.byteSize());
      panel.placeAt(memory.address());
    }
    if (load) {
      panel.pack(origin);
    }
    address = panel.address();
    long leading = panel.rowBytes() / elementBytes;
    return new Gemm.Matrix(
        rows.size(), columns.size(), transposed ? 1 : leading, transposed ? leading : 1);
  }

  /** The one stride, in elements, that steps through the axes in their order, or 0 if none does. */
  static long stride(List<Axis> axes, Role role, int elementBytes) {
    long stride = 0;
    long count = 1;
    for (Axis axis : axes) {
      if (axis.extent() > 1) {
        stride = count == 1 ? axis.stride(role) : stride;
        if (axis.stride(role) != stride * count) {
          return 0;
        }
        count *= axis.extent();
      }
    }
    return stride / elementBytes;
  }

  long address() {
    return address;
  }

  /** Writes the block to the array at {@code origin}, unless it lies there. */
  void store(long origin) {
    if (!inPlace) {
      panel.unpack(origin);
    }
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.release();
    }
  }
}
