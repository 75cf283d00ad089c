package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arrays that a loop has besides its inputs and outputs, which a run lays in one block. */
final class Extras {
  /** An array's place in the block, and its value if it is a constant. */
  record Entry(long offset, Step.@Nullable Constant constant) {}

  final List<Entry> entries = new ArrayList<>();
  long bytes;

  private final Space space;

  Extras(Space space) {
    this.space = space;
  }

  View constant(Step.Constant constant, DType type) {
    return add(constant, type, 0, Space.NO_COLUMNS);
  }

  View temporary(DType type, long axes, int innermost) {
    return add(null, type, axes, innermost);
  }

  private View add(Step.@Nullable Constant constant, DType type, long axes, int innermost) {
    View view = space.packed(space.views.size() + entries.size(), type, axes, innermost);
    entries.add(new Entry(bytes, constant));
    bytes += Workspace.aligned(Math.multiplyExact(space.size(axes), type.byteSize()));
    return view;
  }
}
