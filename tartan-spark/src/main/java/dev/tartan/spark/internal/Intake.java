package dev.tartan.spark.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.layout.Distribution;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects a rank's blocks of one input off the heap, and makes the tensor. */
final class Intake {
  private static final long FIRST_SLAB_WORDS = 1 << 15;
  private static final long LARGEST_SLAB_WORDS = 1 << 22;

  /** The rows stay where Spark had them, unless a rank has this much more than its share. */
  private static final double TOLERABLE_SHARE = 1.1;

  private final Layout layout;
  private final List<Strided> slabs = new ArrayList<>();
  private final long[] widths;
  private long words;
  private long room;
  private long rows;

  Intake(Layout layout) {
    this.layout = layout;
    this.widths = new long[layout.fields().size()];
    Arrays.setAll(widths, i -> layout.fields().get(i).cell() == Layout.Cell.NUMBER ? 1 : -1);
  }

  void add(RowBlock block) {
    for (int i = 0; i < widths.length; i++) {
      requireWidth(i, block.widths()[i]);
      widths[i] = block.widths()[i];
    }
    if (layout.form() == Layout.Form.SPARSE) {
      var entries = block.buffer();
      for (int at = 0; at < entries.limit(); at += RowBlock.ENTRY_BYTES) {
        entries.putLong(at, entries.getLong(at) + rows);
      }
    }
    for (MemorySegment rest = block.data(); rest.byteSize() > 0; ) {
      if (room == 0) {
        room = Math.clamp(words, FIRST_SLAB_WORDS, LARGEST_SLAB_WORDS);
        slabs.add(MemoryScope.detach(Strided.empty(DType.INT64, room)));
      }
      long count = Math.min(room, rest.byteSize() / Long.BYTES);
      MemorySegment slab = slabs.getLast().segment();
      MemorySegment.copy(rest, 0, slab, slab.byteSize() - room * Long.BYTES, count * Long.BYTES);
      rest = rest.asSlice(count * Long.BYTES);
      room -= count;
      words += count;
    }
    rows += block.rows();
  }

  private void requireWidth(int field, long width) {
    if (widths[field] >= 0 && widths[field] != width) {
      throw Layout.ragged(layout.fields().get(field), widths[field], width);
    }
  }

  /** Collective. */
  Tensor toTensor(World world) {
    Communicator comm = world.comm();
    long[] agreed = comm.allReduce(widths, Monoid.MAX);
    long width = Arrays.stream(agreed).map(each -> Math.max(0, each)).sum();
    long[] counts = comm.allGather(rows);
    long total = Arrays.stream(counts).sum();
    try (var scope = world.scope()) {
      Strided all =
          comm.agree(
              () -> {
                for (int i = 0; i < widths.length; i++) {
                  requireWidth(i, agreed[i]);
                }
                return joinSlabs();
              });
      if (layout.form() == Layout.Form.SPARSE) {
        long before = Arrays.stream(counts, 0, world.rank()).sum();
        return scope.keep(sparse(world, all, before, total, width));
      }
      Strided shaped = layout.form() == Layout.Form.VECTOR ? all : all.reshape(rows, width);
      Strided own = comm.agree(() -> shaped.as(layout.dtype()));
      Tensor dense = world.split(0).adoptLocal(own);
      long most = Arrays.stream(counts).max().orElseThrow();
      boolean skewed = (double) most > TOLERABLE_SHARE * (double) Math.ceilDiv(total, world.size());
      return scope.keep(
          skewed ? dense.redistribute(Distribution.split(world.size(), 0, dense.shape())) : dense);
    }
  }

  private Strided joinSlabs() {
    Strided all = Strided.empty(layout.wideType(), words);
    long done = 0;
    for (Strided slab : slabs) {
      long bytes = Math.min(slab.byteSize(), all.byteSize() - done);
      MemorySegment.copy(slab.segment(), 0, all.segment(), done, bytes);
      slab.release();
      done += bytes;
    }
    slabs.clear();
    return all;
  }

  private Tensor sparse(World world, Strided all, long rowsBefore, long total, long width) {
    Strided entries = all.reshape(words / 3, 3);
    Strided indices = entries.view(DType.INT64, entries.layout());
    MemorySegment raw = all.segment();
    for (long at = 0; at < words; at += 3) {
      raw.setAtIndex(JAVA_LONG, at, raw.getAtIndex(JAVA_LONG, at) + rowsBefore);
    }
    return Sparse.fromCoordinates(
        world,
        Distribution.split(world.size(), 0, total, width),
        new NdArray[] {indices.select(1, 0), indices.select(1, 1)},
        world.comm().agree(() -> entries.select(1, 2).as(layout.dtype())),
        Duplicates.SUM);
  }
}
