package dev.tartan.io.internal.binary;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** The pointers of a compressed sparse matrix, which say where each row's entries start. */
public final class Pointers {
  private static final long AT_ONCE = 1 << 18;

  private Pointers() {}

  /** Gives the pointers {@code [from, to)} as INT64. It is asked in ascending order. */
  public interface Source {
    Strided read(long from, long to) throws IOException;
  }

  /** Returns the row of each of the entries {@code [from, to)}, streaming through the pointers. */
  public static Strided expand(long rows, long from, long to, Source source) throws IOException {
    Strided expanded = Strided.empty(DType.INT64, to - from);
    MemorySegment out = expanded.segment();
    long start = 0;
    for (long first = 0; first <= rows; first += AT_ONCE) {
      Strided piece = source.read(first, Math.min(first + AT_ONCE, rows + 1));
      MemorySegment pointers = piece.segment();
      for (long i = 0; i < piece.size(); i++) {
        long end = pointers.getAtIndex(JAVA_LONG, i);
        if (end < start || (first + i == 0 && end != 0)) {
          throw new BadFile("it is damaged: its sparse matrix's pointers do not ascend from 0");
        }
        for (long entry = Math.max(start, from); entry < Math.min(end, to); entry++) {
          out.setAtIndex(JAVA_LONG, entry - from, first + i - 1);
        }
        start = end;
      }
      piece.release();
    }
    return expanded;
  }
}
