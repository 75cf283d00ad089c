package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Box;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Walks the blocks into which one group of axes is cut. */
final class Blocks {
  private final List<Box.Piece> pieces;
  private final List<Odometer> walks = new ArrayList<>();
  private final int largest;
  private int current;

  /** Cuts {@code axes}, which keep their order within a block, into blocks of about a size. */
  Blocks(List<Axis> axes, long size, double[] weights) {
    Box box = new Box(axes).grow(size, weights);
    largest = (int) box.count();
    pieces = box.pieces();
    for (Box.Piece piece : pieces) {
      List<Axis> outer = new ArrayList<>(piece.outer());
      outer.sort(Comparator.comparingLong(Axis::shortestStride));
      walks.add(new Odometer(outer, 0));
    }
  }

  /** Moves to the next block, or returns false and starts again if this was the last. */
  boolean advance() {
    if (walks.get(current).advance()) {
      return true;
    }
    current = (current + 1) % pieces.size();
    return current != 0;
  }

  /** The points in the largest block. */
  int largest() {
    return largest;
  }

  /** The number of different shapes that blocks have. */
  int shapes() {
    return pieces.size();
  }

  /** Which of the {@link #shapes} the current block has. */
  int shape() {
    return current;
  }

  /** The loops within the current block. */
  List<Axis> axes() {
    return pieces.get(current).inner();
  }

  /** The points in the current block. */
  int size() {
    return (int) Nests.count(axes());
  }

  /** The byte offset of the current block in one array. */
  long offset(Axis.Role role) {
    Odometer walk = walks.get(current);
    long within = role == Axis.Role.A ? walk.a() : role == Axis.Role.B ? walk.b() : walk.c();
    return pieces.get(current).origin().stride(role) + within;
  }
}
