package dev.tartan.internal.composite.records;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Patterns;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The rules that line up computed fields, so that one position means one element in them all. */
final class Fields {
  private Fields() {}

  /**
   * Gives fields one shape, distribution and storage, and if they are all sparse the same entries.
   * Collective.
   */
  static List<Value> aligned(List<Value> fields) {
    if (fields.stream().allMatch(Value::isSparse)) {
      Distribution common = Alignment.of(fields).result();
      return united(
          fields.stream()
              .map(field -> (SparseShard) stretched(field, common.shape()).redistribute(common))
              .toList());
    }
    Alignment alignment = Alignment.of(fields.stream().map(Value::toDense).toList());
    long[] shape = alignment.result().localShape(alignment.world().rank());
    return Arrays.stream(alignment.arrays())
        .<Value>map(
            array ->
                new DenseShard(alignment.world(), alignment.result(), array.broadcastTo(shape)))
        .toList();
  }

  private static Value stretched(Value field, long[] shape) {
    return Arrays.equals(field.shape(), shape) ? field : field.broadcastTo(shape);
  }

  /** Stores only the records that differ from a fill, which a sparse field has already. */
  static List<Value> pruned(List<Value> fields, List<Scalar> fills) {
    List<SparseShard> pruned = new ArrayList<>();
    for (Value field : fields) {
      Scalar fill = fills.get(pruned.size());
      pruned.add(
          field instanceof SparseShard sparse
              ? SparseShard.compute(
                  sparse.world(),
                  sparse.distribution(),
                  fill,
                  () -> sparse.block().take(Values.positionsUnlike(sparse.block().values(), fill)))
              : (SparseShard) new Convert(Storage.SPARSE, fill).on(field));
    }
    return united(pruned);
  }

  private static List<Value> united(List<SparseShard> fields) {
    SparseShard first = fields.getFirst();
    Pattern union =
        fields.stream()
            .map(field -> field.block().pattern())
            .distinct()
            .reduce(Patterns::union)
            .orElseThrow();
    List<Strided> values = new ArrayList<>();
    for (SparseShard field : fields) {
      SparseBlock block = field.block();
      values.add(
          block.entries() == union.count()
              ? block.values()
              : Values.take(block.values(), block.pattern().find(union.tuples()), field.fill()));
    }
    SparseShard model =
        SparseShard.of(
            first.world(),
            first.distribution(),
            new SparseBlock(union, values.getFirst()),
            first.fill());
    return like(model, values, fields.stream().map(SparseShard::fill).toList());
  }

  /** What this rank stores of each field. */
  static List<Strided> stored(List<Value> fields) {
    return fields.stream()
        .map(
            field ->
                field instanceof SparseShard sparse
                    ? sparse.block().values()
                    : DenseShard.of(field).array())
        .toList();
  }

  /**
   * Fields that store other values where a model stores its own. Only sparse ones take the fills.
   */
  static List<Value> like(Value model, List<Strided> values, List<Scalar> fills) {
    return IntStream.range(0, values.size())
        .<Value>mapToObj(
            field ->
                model instanceof SparseShard sparse
                    ? sparse.withValues(values.get(field), fills.get(field))
                    : DenseShard.of(model).withArray(values.get(field)))
        .toList();
  }
}
