package dev.tartan.comm.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A vote by recursive doubling: in each round, blocks of consecutive ranks merge in pairs. Who
 * talks to whom depends on nothing that the ranks may disagree about, so ranks in different calls
 * still meet, and all learn that they differ.
 */
public final class Doubling {
  /** Stands for the missing partner when a rank only sends, or only receives. */
  public static final int NOBODY = -1;

  /** Carries a vote's messages. */
  public interface Link {
    /** Sends the first bytes of {@code out} to one rank, and receives from one into {@code in}. */
    void swap(int to, MemorySegment out, long bytes, int from, MemorySegment in);
  }

  /** A message is a verdict, whether its block was unanimous, and the numbers. */
  private static final int HEADER = 2;

  private final Link link;
  private final int rank;
  private final int size;
  private final int seats;
  private final MemorySegment out;
  private final MemorySegment in;

  public Doubling(int rank, int size, Link link) {
    this.link = link;
    this.rank = rank;
    this.size = size;
    this.seats = Integer.highestOneBit(size);
    Arena arena = Arena.ofAuto();
    this.out = arena.allocate(JAVA_LONG, HEADER + (long) size);
    this.in = arena.allocate(JAVA_LONG, HEADER + (long) size);
  }

  /** See {@link Transport#vote}. */
  public Ballot vote(long verdict, long number, @Nullable LongBinaryOperator operator) {
    long[] numbers = new long[operator == null ? size : 1];
    numbers[operator == null ? rank : 0] = number;
    int sharedSeats = size - seats;
    boolean sharesSeat = rank < 2 * sharedSeats;
    int seat = sharesSeat ? rank / 2 : rank - sharedSeats;
    if (rank != firstOf(seat)) {
      link.swap(rank - 1, out, write(verdict, true, numbers, rank, rank + 1), rank - 1, in);
      merge(numbers, null, 0, size);
      return new Ballot(agrees(verdict), numbers);
    }
    boolean unanimous = true;
    if (sharesSeat) {
      link.swap(NOBODY, out, 0, rank + 1, in);
      unanimous = agrees(verdict);
      merge(numbers, operator, rank + 1, rank + 2);
    }
    for (int width = 1; width < seats; width *= 2) {
      int mine = seat & -width;
      int theirs = mine ^ width;
      int partner = firstOf(seat ^ width);
      long bytes = write(verdict, unanimous, numbers, firstOf(mine), firstOf(mine + width));
      link.swap(partner, out, bytes, partner, in);
      unanimous &= agrees(verdict);
      merge(numbers, operator, firstOf(theirs), firstOf(theirs + width));
    }
    if (sharesSeat) {
      link.swap(rank + 1, out, write(verdict, unanimous, numbers, 0, size), NOBODY, in);
    }
    return new Ballot(unanimous, numbers);
  }

  /** There are a power of two of seats, so the first ones hold two ranks each. */
  private int firstOf(int seat) {
    return seat + Math.min(seat, size - seats);
  }

  private long write(long verdict, boolean unanimous, long[] numbers, int from, int to) {
    out.setAtIndex(JAVA_LONG, 0, verdict);
    out.setAtIndex(JAVA_LONG, 1, unanimous ? 1 : 0);
    if (numbers.length == 1) {
      out.setAtIndex(JAVA_LONG, HEADER, numbers[0]);
      return (HEADER + 1) * Long.BYTES;
    }
    MemorySegment.copy(numbers, from, out, JAVA_LONG, HEADER * Long.BYTES, to - from);
    return (HEADER + (long) to - from) * Long.BYTES;
  }

  private boolean agrees(long verdict) {
    return in.getAtIndex(JAVA_LONG, 0) == verdict && in.getAtIndex(JAVA_LONG, 1) == 1;
  }

  /** Both partners put the lower block on the left, and so get the same bits. */
  private void merge(long[] numbers, @Nullable LongBinaryOperator operator, int from, int to) {
    long theirs = in.getAtIndex(JAVA_LONG, HEADER);
    if (operator != null) {
      numbers[0] =
          from > rank
              ? operator.applyAsLong(numbers[0], theirs)
              : operator.applyAsLong(theirs, numbers[0]);
    } else if (numbers.length == 1) {
      numbers[0] = theirs;
    } else {
      MemorySegment.copy(in, JAVA_LONG, HEADER * Long.BYTES, numbers, from, to - from);
    }
  }
}
