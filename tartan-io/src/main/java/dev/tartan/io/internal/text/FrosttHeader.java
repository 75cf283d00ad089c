package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a FROSTT file says. The format has no header, but two are in use: a line with the
 * order, and perhaps the number of entries, followed by a line with the sizes.
 *
 * @param shape as the caller or the file gives it, or null if it ends at the largest indices
 * @param countLine the line whose second word is the number of entries, if any
 * @param isStated whether more than the width of the first entry tells the order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FrosttHeader(
    int order,
    long @Nullable [] shape,
    boolean hasValues,
    boolean isStated,
    Head.@Nullable Line countLine,
    long bodyStart,
    ValueType type,
    Scalar fill) {
  private static final int MOST_AXES = 64;

  static FrosttHeader read(FileJob job, TextFile file) throws IOException {
    Stamp stamp = new Stamp();
    List<Head.Line> lines = new ArrayList<>();
    long end;
    try (Head head = new Head(file)) {
      for (Head.Line line; lines.size() < 3 && (line = head.nextContent(stamp)) != null; ) {
        lines.add(line);
      }
      end = head.position();
    }
    ValueType type = stamp.type(job, DType.FLOAT64);
    boolean hasSizes = !stamp.isPresent() && startsWithSizes(lines);
    Optional<long[]> stated = hasSizes ? Optional.of(lines.get(1).sizes()) : stamp.shape();
    long[] shape = job.settings().shape().or(() -> stated).orElse(null);
    List<Head.Line> entries = lines.subList(hasSizes ? 2 : 0, lines.size());
    Optional<Boolean> values = job.settings().get(Option.VALUES);
    if (shape == null && entries.isEmpty()) {
      throw new BadFile(
          "it has no entries; for an empty tensor, give its shape with " + Option.SHAPE);
    }
    int width = entries.isEmpty() ? -1 : entries.getFirst().words().size();
    boolean hasValues = values.orElse(shape == null || width != shape.length);
    int order = shape != null ? shape.length : hasValues ? width - 1 : width;
    if (order > MOST_AXES || (order == 0 && shape == null)) {
      throw new BadFile(
          entries.isEmpty() ? 0 : entries.getFirst().number(),
          "an entry has 1 to %d indices and a value, apart by spaces; this one has %d words"
              .formatted(MOST_AXES, Math.max(width, order)));
    }
    return new FrosttHeader(
        order,
        shape,
        hasValues,
        shape != null || values.isPresent(),
        hasSizes && lines.getFirst().words().size() == 2 ? lines.getFirst() : null,
        entries.isEmpty() ? end : entries.getFirst().start(),
        type,
        stamp.fill(type));
  }

  /** Lines of one width are entries, even where the first two could be read as a header. */
  private static boolean startsWithSizes(List<Head.Line> lines) {
    if (lines.size() < 2) {
      return false;
    }
    List<String> first = lines.getFirst().words();
    return (first.size() == 1 || first.size() == 2)
        && first.getFirst().equals(Integer.toString(lines.get(1).words().size()))
        && lines.stream().anyMatch(line -> line.words().size() != first.size());
  }
}
