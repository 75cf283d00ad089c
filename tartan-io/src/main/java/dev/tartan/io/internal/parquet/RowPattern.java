package dev.tartan.io.internal.parquet;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.io.internal.BadFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The lengths of a column's lists, which all rows must share, as one row's repetition levels. */
final class RowPattern {
  static final RowPattern SCALAR = new RowPattern(new byte[1], 0);

  private final byte[] levels;
  private final int depth;

  private RowPattern(byte[] levels, int depth) {
    this.levels = levels;
    this.depth = depth;
  }

  /** Returns the pattern of the first list that is not null, if these pages have one. */
  static Optional<RowPattern> firstIn(Pages pages) throws IOException {
    Field field = pages.field();
    int depth = field.listLevels().size();
    int outer = field.listLevels().getFirst();
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    try (PageReader reader = new PageReader(pages)) {
      for (Pages.Page page : pages.data()) {
        try (MemoryScope _ = MemoryScope.open()) {
          PageReader.Content content = reader.read(page);
          byte[] repetitions = Hybrid.ofLevels(content.repetitions(), depth).bytes(page.entries());
          byte[] definitions =
              Hybrid.ofLevels(content.definitions(), field.present()).bytes(page.entries());
          for (int i = 0; i < repetitions.length; i++) {
            if (repetitions[i] == 0 && (row.size() > 0 || definitions[i] == outer - 1)) {
              return Optional.of(new RowPattern(row.toByteArray(), depth));
            }
            if (definitions[i] >= outer) {
              row.write(repetitions[i]);
            }
          }
        }
      }
    }
    return row.size() > 0
        ? Optional.of(new RowPattern(row.toByteArray(), depth))
        : Optional.empty();
  }

  /** Returns the pattern of lists that never have an element. */
  static RowPattern empty() {
    return new RowPattern(new byte[0], 1);
  }

  int width() {
    return levels.length;
  }

  /** Returns the extent of each level of lists, refusing inner lists of different lengths. */
  long[] shape() {
    long[] shape = new long[depth];
    long outerCount = 1;
    for (int level = 1; level <= depth; level++) {
      int most = level;
      long count = IntStream.range(0, levels.length).filter(i -> levels[i] <= most).count();
      shape[level - 1] = outerCount == 0 ? 0 : count / outerCount;
      int stride = count == 0 ? 1 : (int) (levels.length / count);
      if (shape[level - 1] * outerCount != count
          || IntStream.range(0, levels.length)
              .anyMatch(i -> (levels[i] <= most) != (i % stride == 0))) {
        throw new BadFile("its inner lists differ in length");
      }
      outerCount = count;
    }
    return shape;
  }

  /** Returns how many of some levels match, the first of which is at {@code place} in its row. */
  int matching(byte[] found, int from, int to, int place) {
    for (int at = from, start = place; at < to; at += levels.length - start, start = 0) {
      int length = Math.min(to - at, levels.length - start);
      int mismatch =
          length == 0 ? 0 : Arrays.mismatch(found, at, at + length, levels, start, start + length);
      if (mismatch >= 0) {
        return at + mismatch - from;
      }
    }
    return to - from;
  }
}
