package dev.tartan.internal.op;

import java.util.List;

/** A world, as far as describing operations needs it. */
public interface Ranks {
  int rank();

  int size();

  /** Returns the world that {@code World.run} or {@code World.local} made. */
  Ranks root();

  /** Returns each rank's number in the {@link #root()} world. */
  List<Integer> members();

  /** Returns the interpreter that computes on these ranks. */
  Interpreter executor();
}
