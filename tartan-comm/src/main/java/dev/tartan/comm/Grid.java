package dev.tartan.comm;

import dev.tartan.comm.internal.CartesianGrid;
import java.util.OptionalInt;

/**
 * Ranks in a row-major Cartesian grid. A rank's sources and destinations are, axis by axis, its
 * lower and then its upper neighbour; one beyond a border that does not wrap is left out. What is
 * sent to the lower neighbour arrives as its upper neighbour's part.
 */
public sealed interface Grid extends Neighborhood permits CartesianGrid {
  /** Returns the ranks along each axis. Not collective. */
  int[] extents();

  /** Returns a rank's position. Not collective. */
  int[] coordinates(int rank);

  /** Returns the rank at a position, or none beyond a border. Not collective. */
  OptionalInt rankAt(int... coordinates);

  /** Returns the rank some steps from this one, or none beyond a border. Not collective. */
  OptionalInt shift(int axis, int steps);

  /**
   * Returns a communicator of the ranks that differ from this one only on some axes. Collective.
   */
  Communicator along(int... axes);
}
