package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.FileJob;
import java.util.Arrays;
import java.util.List;

/**
 * The lines of a text file below its header. Ranks take even ranges of its bytes.
 *
 * @param start the position of the first line
 * @param quotedAfter the delimiter after which a quote opens a cell that may span lines, or 0
 */
public record Body(TextFile file, long start, char quotedAfter) {
  public Body(TextFile file, long start) {
    this(file, start, '\0');
  }

  /** Turns lines into numbers. Several threads call it at once. */
  public interface Parser {
    /** Reports a fault on the block's current line, unless it names another line of the block. */
    void parse(Cursor block, Batch into);
  }

  /**
   * One rank's numbers, in the file's order.
   *
   * @param records the lines of data that each rank met
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Parsed(List<Strided> columns, long[] records) {
    public long total() {
      return Arrays.stream(records).sum();
    }
  }

  /** Parses into columns of the given types. The fault that comes first is reported. Collective. */
  public Parsed parse(FileJob job, List<DType> types, Parser parser) {
    // Measuring gzipped text means inflating it, which one rank can do without.
    boolean measured = !file.gzipped() || job.ranks() > 1;
    long length = measured ? job.fromRoot(file::length) - start : Long.MAX_VALUE - start;
    long from = start + Parallel.boundary(length, job.ranks(), job.rank());
    long to = start + Parallel.boundary(length, job.ranks(), job.rank() + 1);
    RangeScan scan = new RangeScan(this, from, to, types, parser);
    try (Progress progress = job.progress(measured ? to - from : Progress.UNKNOWN)) {
      List<Strided> columns = job.agree(() -> scan.run(progress));
      return new Parsed(columns, job.allGather(scan.records()));
    }
  }
}
