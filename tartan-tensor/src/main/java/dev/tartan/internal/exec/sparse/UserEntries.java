package dev.tartan.internal.exec.sparse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.Duplicates;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries that a user gives on one rank, not yet checked. */
@SuppressWarnings("ArrayRecordComponent") // They are neither compared nor changed.
public record UserEntries(long[] shape, NdArray[] coordinates, NdArray values) {

  /**
   * Checks and copies all ranks' entries into a tensor. Collective.
   *
   * @param target null to balance the entries
   */
  public SparseShard build(RankWorld world, Duplicates rule, @Nullable Distribution target) {
    long entries =
        requireAlike(
            world,
            "shape %s, values of %s, the rule %s%s"
                .formatted(
                    Axes.format(shape),
                    values.dtype(),
                    rule,
                    target == null ? "" : " and " + target));
    if (target != null) {
      SparseRedistribution.requireFit(world, target, shape);
    }
    world.expectThroughout(SparseShard.bytes(entries, values.dtype(), shape.length));
    EntryList own = world.fallible(this::copy);
    return SparseAssembly.build(world, own.tuples(), own.values(), rule, target);
  }

  /** Returns how many entries the ranks give in all. */
  private long requireAlike(RankWorld world, String arguments) {
    long[] facts = world.meet().allGather(new long[] {arguments.hashCode(), values.size()});
    long entries = 0;
    for (int rank = 0; rank < world.size(); rank++) {
      entries += facts[2 * rank + 1];
      if (facts[2 * rank] != facts[0]) {
        throw new IllegalArgumentException(
            "all ranks must describe the same sparse tensor, but rank %d, unlike rank 0, gave %s"
                .formatted(
                    rank,
                    new String(world.meet().broadcast(arguments.getBytes(UTF_8), rank), UTF_8)));
      }
    }
    return entries;
  }

  private EntryList copy() {
    if (Arrays.stream(shape).anyMatch(extent -> extent < 0)) {
      throw new IllegalArgumentException("shape " + Axes.format(shape) + " has a negative extent");
    }
    if (coordinates.length != shape.length) {
      throw new IllegalArgumentException(
          "shape %s needs %d arrays of coordinates, one for each axis, but got %d"
              .formatted(Axes.format(shape), shape.length, coordinates.length));
    }
    if (values.ndim() != 1) {
      throw new IllegalArgumentException("the values must be 1-d, but are " + values);
    }
    List<Indices> axes = new ArrayList<>();
    for (int axis = 0; axis < shape.length; axis++) {
      NdArray given = coordinates[axis];
      if (!given.dtype().isInteger() || !Arrays.equals(given.shape(), values.shape())) {
        throw new IllegalArgumentException(
            "%d values need as many integer coordinates on axis %d, but got %s"
                .formatted(values.size(), axis, given));
      }
      try (Buffer.Pin _ = Strided.of(given).buffer().pin()) {
        axes.add(checked(Indices.of(Strided.of(given)), axis, shape[axis]));
      }
    }
    return new EntryList(new Tuples(shape, axes, values.size()), Strided.of(values).copy());
  }

  private static Indices checked(Indices given, int axis, long extent) {
    return Indices.compute(
        given.size(),
        extent,
        entry -> {
          long index = given.get(entry);
          if (index < 0 || index >= extent) {
            throw new IndexOutOfBoundsException(
                "coordinate %d of entry %d is out of range for axis %d of size %d"
                    .formatted(index, entry, axis, extent));
          }
          return index;
        });
  }
}
