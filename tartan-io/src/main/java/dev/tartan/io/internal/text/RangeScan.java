package dev.tartan.io.internal.text;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses one rank's range of a body. Its threads take blocks in turn, and what they parse joins the
 * columns in the file's order. No thread waits for another's block.
 */
final class RangeScan {
  private static final double OUTLOOK_OF_UNKNOWN_LENGTH = 2;

  private final Body body;
  private final long from;
  private final long to;
  private final Body.Parser parser;
  private final List<Column> columns;
  private final Deque<Batch> spare = new ArrayDeque<>();

  /** Blocks that were parsed before an earlier one, by their turn. */
  private final Map<Long, Block> early = new HashMap<>();

  private long taken;
  private long stored;
  private long records;
  private volatile boolean exhausted;

  private record Block(long start, int length, Batch batch, @Nullable BadFile fault) {}

  RangeScan(Body body, long from, long to, List<DType> types, Body.Parser parser) {
    this.body = body;
    this.from = from;
    this.to = to;
    this.parser = parser;
    columns = types.stream().map(Column::new).toList();
  }

  long records() {
    return records;
  }

  List<Strided> run(Progress progress) throws IOException {
    try (LineBlocks blocks = new LineBlocks(body, from, to)) {
      // The first block sizes the columns, and so has to be stored by the thread that owns them.
      step(blocks, new Cursor(), progress);
      Parallel.tasks(blocks.position() >= to ? 1 : Parallel.threads(), _ -> work(blocks, progress));
    }
    return columns.stream().map(Column::finish).toList();
  }

  private void work(LineBlocks blocks, Progress progress) {
    Cursor cursor = new Cursor();
    try {
      while (!exhausted) {
        step(blocks, cursor, progress);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      exhausted = true;
    }
  }

  private void step(LineBlocks blocks, Cursor cursor, Progress progress) throws IOException {
    long turn;
    long start;
    synchronized (blocks) {
      start = blocks.next(cursor);
      turn = taken++;
    }
    if (start < 0) {
      exhausted = true;
      return;
    }
    Batch batch = emptyBatch();
    BadFile fault = null;
    try {
      parser.parse(cursor, batch);
    } catch (BadFile bad) {
      fault = bad.line() > 0 ? bad : bad.onLine(cursor.line());
      exhausted = true;
    }
    store(turn, new Block(start, cursor.length(), batch, fault));
    progress.advance(cursor.length());
  }

  private synchronized Batch emptyBatch() {
    return spare.isEmpty() ? new Batch(columns.size()) : spare.pop();
  }

  private synchronized void store(long turn, Block parsed) throws IOException {
    early.put(turn, parsed);
    for (Block block = early.remove(stored); block != null; block = early.remove(++stored)) {
      if (block.fault != null) {
        throw block.fault.onLine(body.file().linesBefore(block.start) + block.fault.line());
      }
      double done = (double) (block.start + block.length - from);
      double outlook =
          to == Long.MAX_VALUE ? OUTLOOK_OF_UNKNOWN_LENGTH : (double) (to - from) / done;
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).append(block.batch.words(i), block.batch.count(i), outlook);
      }
      records += block.batch.records();
      block.batch.clear();
      spare.push(block.batch);
    }
  }
}
