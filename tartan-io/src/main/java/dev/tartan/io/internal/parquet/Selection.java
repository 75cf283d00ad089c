package dev.tartan.io.internal.parquet;

import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.Shards;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Some columns of a table, side by side. Each rank decodes the pages of an even share of the rows.
 *
 * @param isMatrix whether the result has two axes, and not the one column's own shape
 */
record Selection(List<Footer> files, List<Field> fields, boolean isMatrix) implements Member {
  private static final long RUN_BYTES = 1 << 23;

  /** A row group, whose first row has the number {@code first} in the table. */
  private record Group(Path file, RowGroup rows, long first) {
    long end() {
      return first + rows.numRows();
    }
  }

  private record Task(PageRun run, int column) {}

  @Override
  public Tensor read(FileJob job) {
    List<RowPattern> patterns = job.agree(this::patterns);
    long[] shape = job.agree(() -> shape(patterns));
    Distribution byRows = Distribution.split(job.ranks(), 0, shape);
    List<Task> tasks = job.agree(() -> tasks(byRows.indices(job.rank(), 0), patterns));
    Tensor table =
        Shards.dense(job, byRows, job.dtypeOr(dtype()), part -> decode(tasks, patterns, part));
    return Shards.placed(job, table);
  }

  /** Describes a selection of one column. */
  String describe() throws IOException {
    return Axes.format(shape(patterns())) + " " + dtype().numpyName();
  }

  /** Integers with nulls become floats, as in pandas. */
  private DType dtype() {
    return fields.stream()
        .map(
            field ->
                field.type().dtype().isFloating() || !hasNulls(field)
                    ? field.type().dtype()
                    : DType.FLOAT64)
        .reduce(DType::promote)
        .orElseThrow();
  }

  private boolean hasNulls(Field field) {
    return field.present() > 0
        && groups().stream()
            .map(group -> group.rows.columns().get(field.index()).metaData().statistics())
            .filter(Objects::nonNull)
            .map(Statistics::nullCount)
            .anyMatch(count -> count != null && count > 0);
  }

  private List<Group> groups() {
    List<Group> groups = new ArrayList<>();
    for (Footer footer : files) {
      for (RowGroup rows : footer.groups()) {
        groups.add(new Group(footer.file(), rows, groups.isEmpty() ? 0 : groups.getLast().end()));
      }
    }
    return groups;
  }

  private List<RowPattern> patterns() {
    return fields.stream()
        .map(field -> field.isList() ? inColumn(field, () -> pattern(field)) : RowPattern.SCALAR)
        .toList();
  }

  private RowPattern pattern(Field field) throws IOException {
    for (Group group : groups()) {
      Optional<RowPattern> found = RowPattern.firstIn(Pages.scan(group.file, group.rows, field));
      if (found.isPresent()) {
        return found.get();
      }
    }
    return RowPattern.empty();
  }

  private long[] shape(List<RowPattern> patterns) {
    List<Group> groups = groups();
    LongStream row =
        isMatrix
            ? LongStream.of(patterns.stream().mapToLong(RowPattern::width).sum())
            : Arrays.stream(patterns.getFirst().shape());
    long[] shape =
        LongStream.concat(LongStream.of(groups.isEmpty() ? 0 : groups.getLast().end()), row)
            .toArray();
    StoredArray.requirePlausible(shape, ElementType.of(DType.COMPLEX128));
    return shape;
  }

  private List<Task> tasks(IndexRuns held, List<RowPattern> patterns) {
    long end = held.first() + held.size();
    List<Group> own =
        groups().stream()
            .filter(group -> Math.max(group.first, held.first()) < Math.min(group.end(), end))
            .toList();
    List<List<Task>> found =
        new ArrayList<>(Collections.nCopies(own.size() * fields.size(), List.of()));
    Parallel.tasks(
        found.size(),
        i -> {
          Group group = own.get(i / fields.size());
          int column = i % fields.size();
          Field field = fields.get(column);
          Pages pages = inColumn(field, () -> Pages.scan(group.file, group.rows, field));
          found.set(
              i,
              runs(pages, group, patterns.get(column), held).stream()
                  .map(run -> new Task(run, column))
                  .toList());
        });
    return found.stream().flatMap(List::stream).toList();
  }

  /** A page's place is known in advance only where every entry is a cell. */
  private static List<PageRun> runs(Pages pages, Group group, RowPattern pattern, IndexRuns held) {
    long first = group.first * pattern.width();
    long end = group.end() * pattern.width();
    if (pages.entries() != end - first) {
      return List.of(new PageRun(pages, pages.data(), pattern, first, end));
    }
    long from = held.first() * pattern.width() - first;
    long to = from + held.size() * pattern.width();
    List<Pages.Page> wanted =
        pages.data().stream()
            .filter(page -> page.first() < to && page.first() + page.entries() > from)
            .toList();
    long runEntries = RUN_BYTES / pages.field().valueBytes();
    Map<Long, List<Pages.Page>> runs =
        wanted.stream()
            .collect(
                Collectors.groupingBy(
                    page -> page.first() / runEntries, TreeMap::new, Collectors.toList()));
    return runs.values().stream()
        .map(run -> new PageRun(pages, run, pattern, first + run.getFirst().first(), end))
        .toList();
  }

  /**
   * Plain columns are kept as columns, as pandas keeps them; the shard is then a transposed view.
   */
  private Strided decode(List<Task> tasks, List<RowPattern> patterns, Part part) {
    long height = part.held(0).size();
    long[] starts = new long[fields.size() + 1];
    for (int column = 0; column < fields.size(); column++) {
      starts[column + 1] = starts[column] + patterns.get(column).width();
    }
    boolean byColumns = isMatrix && fields.stream().noneMatch(Field::isList);
    Strided shard = byColumns ? part.transposed().empty().transpose() : part.empty();
    Strided matrix = isMatrix ? shard : shard.reshape(height, starts[fields.size()]);
    Parallel.tasks(
        tasks.size(),
        i -> {
          Task task = tasks.get(i);
          Strided rows = matrix.slice(1, starts[task.column], starts[task.column + 1]);
          CellSink sink =
              new CellSink(rows, part.held(0).first() * rows.extent(1), part.progress());
          inColumn(
              task.run.field(),
              () -> {
                task.run.decode(sink);
                return task;
              });
        });
    return shard;
  }

  private <T> T inColumn(Field field, FileJob.Call<T> work) {
    try {
      return work.call();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (BadFile bad) {
      throw isMatrix
          ? new BadFile("column " + BadFile.quote(field.name()) + ": " + bad.reason())
          : bad;
    }
  }
}
