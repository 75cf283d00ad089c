package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/**
 * Trades time for memory, as SUMMA does: one label is worked through in panels, so that only a
 * panel of each tensor with that label is ever replicated.
 *
 * @param length the indices in each panel but the last; a multiple of every cyclic period
 */
public record Rounds(int label, long extent, long length) {
  /** Everything at once. Its label belongs to no tensor. */
  public static final Rounds ONE = new Rounds(-1, 1, 1);

  /** How many panels there are. */
  public long count() {
    return Math.ceilDiv(extent, length);
  }

  /** The first index of a round's panel. */
  public long start(long round) {
    return round * length;
  }

  /** The indices in a round's panel. */
  public long size(long round) {
    return Math.min(length, extent - start(round));
  }

  /** Where a round's panel lies within a tensor whose {@code axis} has the label. */
  public Distribution panelOf(Distribution whole, int axis, long round) {
    Placement cut = whole.placement(axis);
    long size = size(round);
    return whole.with(
        axis,
        switch (cut.kind()) {
          case WHOLE -> Placement.whole(size);
          case CYCLIC -> Placement.cyclic(whole.mesh(), size, cut.blockSize(), cut.meshAxes());
          case BLOCKS ->
              Placement.blocks(
                  whole.mesh(),
                  Arrays.stream(cut.boundaries())
                      .map(boundary -> Math.clamp(boundary - start(round), 0, size))
                      .toArray(),
                  cut.meshAxes());
        });
  }

  /** The distribution that shares a round's panel evenly over the mesh axes of {@code axis}. */
  public Distribution evenPanelOf(Distribution whole, int axis, long round) {
    return Distributions.reblock(whole, axis, size(round));
  }
}
