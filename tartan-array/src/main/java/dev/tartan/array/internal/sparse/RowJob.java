package dev.tartan.array.internal.sparse;

import org.jspecify.annotations.Nullable;

/**
 * What a loop over the rows of a sparse operand reads and writes. Each entry picks one run of
 * {@code length} elements from each dense factor. Whoever makes a job keeps its arrays alive.
 *
 * @param starts where each row starts among the entries; null if each entry is its own row
 * @param values the address of the entries' values
 * @param factors the address of each dense factor
 * @param picks for each factor, the number of the run that each entry picks
 * @param out the address of the results: one for each row, or one run for each
 * @param accumulate whether the results are added to what is there
 */
@SuppressWarnings("ArrayRecordComponent") // Arrays are what the JIT can hoist out of a loop.
public record RowJob(
    @Nullable Indices starts,
    long values,
    long[] factors,
    Indices[] picks,
    long length,
    long out,
    boolean accumulate) {

  /** The first entry of a row; the row after the last gives the number of entries. */
  public long start(long row) {
    return starts == null ? row : starts.get(row);
  }

  /** Where the run that an entry picks starts, in elements from the start of a factor. */
  public long run(int factor, long entry) {
    return picks[factor].get(entry) * length;
  }

  /** Whether all lists have four bytes an element. */
  boolean isNarrow() {
    boolean narrow = starts == null || starts.isNarrow();
    for (Indices list : picks) {
      narrow &= list.isNarrow();
    }
    return narrow;
  }

  /** The rows, cut into chunks of about equal work. */
  Chunks chunks(long rows) {
    return starts == null ? Chunks.even(rows, length) : Chunks.ofRows(starts, length);
  }
}
