package dev.tartan.arrow.internal;

import static java.util.stream.Collectors.joining;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/** The chosen columns of a file, seen as one array, all of whose sizes have been checked. */
final class IpcTable {
  private static final int NAMES_LISTED = 20;

  private final List<Batch> batches;
  private final List<ColumnType> columns = new ArrayList<>();

  /** By batch, then by chosen column. */
  private final List<List<Batch.Start>> starts = new ArrayList<>();

  private final long rows;

  IpcTable(IpcFile file, List<String> names) {
    List<Field> fields = file.fields();
    List<Integer> chosen =
        names.isEmpty()
            ? IntStream.range(0, fields.size()).boxed().toList()
            : names.stream().map(name -> indexOf(fields, name)).toList();
    if (chosen.isEmpty()) {
      throw new BadFile("it has no columns");
    }
    chosen.forEach(index -> columns.add(typeOf(fields, index, chosen.size() > 1)));
    batches = file.batches();
    for (Batch batch : batches) {
      starts.add(chosen.stream().map(batch.locate(fields)::get).toList());
      for (int column = 0; column < columns.size(); column++) {
        batch.check(columns.get(column), starts.getLast().get(column));
      }
    }
    rows = batches.stream().mapToLong(Batch::rows).reduce(0, Math::addExact);
  }

  private static int indexOf(List<Field> fields, String name) {
    int[] found =
        IntStream.range(0, fields.size())
            .filter(index -> name.equals(fields.get(index).getName()))
            .toArray();
    if (found.length != 1) {
      String count = found.length == 0 ? "no column " : "several columns ";
      throw new BadFile("it has " + count + BadFile.quote(name) + choices(fields));
    }
    return found[0];
  }

  private static ColumnType typeOf(List<Field> fields, int index, boolean isOneOfSeveral) {
    try {
      ColumnType type = ColumnType.of(fields.get(index));
      if (isOneOfSeveral && !type.widths().isEmpty()) {
        throw new Unconvertible(type + " holds lists, so it can only be read alone");
      }
      return type;
    } catch (Unconvertible fault) {
      throw new BadFile(fault.getMessage() + choices(fields));
    }
  }

  private static String choices(List<Field> fields) {
    return fields.stream()
        .limit(NAMES_LISTED)
        .map(field -> BadFile.quote(String.valueOf(field.getName())))
        .collect(joining(", ", "; its columns are ", fields.size() > NAMES_LISTED ? ", ..." : ""));
  }

  long[] shape() {
    return columns.size() == 1 ? columns.getFirst().shape(rows) : new long[] {rows, columns.size()};
  }

  DType dtype() {
    return columns.stream().map(type -> type.element().dtype).reduce(DType.BOOL, DType::promote);
  }

  Strided read(long first, long count, DType dtype) {
    long width = columns.getFirst().rowSize();
    Strided all = Strided.empty(dtype, count, width * columns.size());
    long batchFirst = 0;
    for (int index = 0; index < batches.size(); index++) {
      Batch batch = batches.get(index);
      long from = Math.max(first, batchFirst);
      long to = Math.min(first + count, batchFirst + batch.rows());
      for (int column = 0; from < to && column < columns.size(); column++) {
        Strided target =
            all.slice(0, from - first, to - first).slice(1, column * width, (column + 1) * width);
        Batch.Start start = starts.get(index).get(column);
        try (MemoryScope _ = MemoryScope.open()) {
          batch
              .rows(columns.get(column), start, from - batchFirst, to - batchFirst)
              .copyTo(target, from);
        }
      }
      batchFirst += batch.rows();
    }
    return columns.size() == 1 ? columns.getFirst().shaped(all, count) : all;
  }
}
