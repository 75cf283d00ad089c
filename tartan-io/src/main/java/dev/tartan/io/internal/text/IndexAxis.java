package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Option;
import java.util.List;

/** Checks the indices of one axis as they are read, and makes them start at 0. */
public final class IndexAxis {
  /** The extent of an axis that ends wherever its indices do. */
  public static final long OPEN = Long.MAX_VALUE - 1;

  private final String name;
  private final int base;
  private final long extent;

  /** Makes an axis whose indices a message calls {@code name}, such as "row index". */
  public IndexAxis(String name, int base, long extent) {
    this.name = name;
    this.base = base;
    this.extent = extent;
  }

  /** Returns where an axis's indices start: as the caller said, or else at {@code usual}. */
  public static int base(FileJob job, int axis, int axes, int usual) {
    List<Integer> bases = job.settings().get(Option.INDEX_BASE).orElse(List.of(usual));
    if (bases.size() != 1 && bases.size() != axes) {
      throw new BadFile(
          "it has %d axes, but %s gives %d bases".formatted(axes, Option.INDEX_BASE, bases.size()));
    }
    return bases.get(bases.size() == 1 ? 0 : axis);
  }

  public DType dtype() {
    return Indices.typeFor(extent);
  }

  public long fromZero(long index) {
    if (index < base || index - base >= extent) {
      throw outside(index);
    }
    return index - base;
  }

  private BadFile outside(long index) {
    String fault = "the " + name + " is " + index + ", but ";
    if (index == 0 && base == 1) {
      return new BadFile(
          fault
              + "this format's indices start at 1; if this file's start at 0, on all axes or on"
              + " some, say so with "
              + Option.INDEX_BASE);
    }
    return new BadFile(
        fault + (index < base ? "indices start at " + base : "the size there is " + extent));
  }
}
