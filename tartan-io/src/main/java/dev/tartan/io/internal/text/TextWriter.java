package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.io.internal.Disk;
import dev.tartan.io.internal.Entries;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.Slabs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * Writes a header and then lines that the ranks spell in parallel. Under gzip each piece is a
 * member of its own, which any reader takes as one stream.
 */
public final class TextWriter {
  private static final int ITEMS_A_PIECE = 1 << 14;
  private static final int ITEMS_A_ROUND = 1 << 18;

  /** Deflate's best ratio is about this. */
  private static final double MOST_COMPRESSION = 1000;

  private final FileJob job;
  private final Output out;
  private long position;

  /** Spells the items of a list. Several threads call it at once. */
  public interface Items {
    void append(StringBuilder out, long index);
  }

  /** Spells a tensor's element, given its row-major position and its index in {@code values}. */
  public interface Cells {
    void append(StringBuilder out, long position, ValueText values, long index);
  }

  private TextWriter(FileJob job, Output out, String header) {
    this.job = job;
    this.out = out;
    byte[] bytes = encode(header);
    job.onRoot(() -> out.write(0, bytes));
    position = bytes.length;
  }

  /** Writes every element of a tensor, in row-major order. Collective. */
  public static void dense(FileJob job, Path path, String header, Tensor tensor, Cells cells) {
    Disk.requireRoom(
        job, path, tensor.shape(), job.location().isGzipped() ? 2 / MOST_COMPRESSION : 2);
    Output.fill(
        job,
        path,
        out -> {
          TextWriter writer = new TextWriter(job, out, header);
          try (Progress progress = job.progress(tensor.size() / job.ranks())) {
            Slabs.of(
                tensor,
                ITEMS_A_ROUND,
                (first, elements) -> {
                  ValueText values = new ValueText(elements);
                  Items items = (text, i) -> cells.append(text, first + i, values, i);
                  List<byte[]> pieces = writer.spell(items, 0, elements.size());
                  long start = writer.reserve(length(pieces));
                  job.attempt(() -> writer.write(start, pieces));
                  progress.advance(elements.size());
                });
          }
        });
  }

  /**
   * Writes a line for each entry: its indices from 1, {@code filler}, and its value. Collective.
   */
  static void sparse(FileJob job, Path path, String header, Entries entries, String filler) {

    List<Indices> axes = entries.coordinates().stream().map(Indices::of).toList();
    ValueText values = new ValueText(entries.values());
    Items lines =
        (text, i) -> {
          for (Indices axis : axes) {
            text.append(axis.get(i) + 1).append(' ');
          }
          values.appendParts(text.append(filler), i);
          text.append('\n');
        };
    Output.fill(
        job, path, out -> new TextWriter(job, out, header).inRankOrder(lines, entries.count()));
  }

  /**
   * A rank's text may not fit its memory, so it is spelled once for its length and once to keep.
   */
  private void inRankOrder(Items items, long count) {
    long toMeasure = job.isLastRank() ? 0 : count;
    try (Progress progress = job.progress(toMeasure + count)) {
      long length = 0;
      for (long first = 0; first < toMeasure; first += ITEMS_A_ROUND) {
        length += length(spell(items, first, count));
        progress.advance(Math.min(ITEMS_A_ROUND, count - first));
      }
      long start = reserve(length);
      job.attempt(
          () -> {
            long next = start;
            for (long first = 0; first < count; first += ITEMS_A_ROUND) {
              next = write(next, spell(items, first, count));
              progress.advance(Math.min(ITEMS_A_ROUND, count - first));
            }
          });
    }
  }

  /** Spells one round of the items from {@code first} on. */
  private List<byte[]> spell(Items items, long first, long count) {
    long end = Math.min(count, first + ITEMS_A_ROUND);
    byte[][] pieces = new byte[(int) Math.ceilDiv(end - first, ITEMS_A_PIECE)][];
    Parallel.tasks(
        pieces.length,
        piece -> {
          StringBuilder text = new StringBuilder();
          long from = first + (long) piece * ITEMS_A_PIECE;
          for (long i = from; i < Math.min(end, from + ITEMS_A_PIECE); i++) {
            items.append(text, i);
          }
          pieces[piece] = encode(text.toString());
        });
    return List.of(pieces);
  }

  /** Returns where this rank's next bytes go. Collective. */
  private long reserve(long length) {
    long[] lengths = job.allGather(length);
    long start = position + Arrays.stream(lengths, 0, job.rank()).sum();
    position += Arrays.stream(lengths).sum();
    return start;
  }

  private long write(long start, List<byte[]> pieces) {
    for (byte[] piece : pieces) {
      out.write(start, piece);
      start += piece.length;
    }
    return start;
  }

  private static long length(List<byte[]> pieces) {
    return pieces.stream().mapToLong(piece -> piece.length).sum();
  }

  private byte[] encode(String text) {
    if (!job.location().isGzipped()) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
