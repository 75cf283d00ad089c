package dev.tartan;

import dev.tartan.array.NdArray;
import dev.tartan.internal.HaloHandle;
import dev.tartan.layout.Distribution;

/**
 * One rank's shard with a rim of the elements around it, corners included, as {@link Layouts#halo}
 * makes it. An empty shard has no rim. Nothing here is collective or copies.
 */
public sealed interface Halo permits HaloHandle {
  /** Returns the shard with its rim: one box of the tensor, in a writable array of its own. */
  NdArray padded();

  /** Returns the view of {@link #padded} without the rim. */
  NdArray interior();

  /** Returns the width of the rim in front of the shard along an axis. */
  long before(int axis);

  /** Returns the width of the rim behind the shard along an axis. */
  long after(int axis);

  /** Returns where the interiors lie: the tensor's distribution, with blocks for cyclic axes. */
  Distribution distribution();
}
