package dev.tartan.internal.exec.tiled;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.CopyPlan;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.op.Lists;
import dev.tartan.plan.internal.tiled.Batch;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntConsumer;

/** One rank's matrix products of one step, ready to run on any entries of one element size. */
final class BatchRun {
  private static final int[] LEFT = {0, 1, 3};
  private static final int[] RIGHT = {0, 2, 3};
  private static final int[] OUTPUT = {0, 1, 2};

  private final List<Batch> batches;
  private final double products;
  private final int bytes;
  private final IdentityHashMap<Batch.Walk, CopyPlan> packing = new IdentityHashMap<>();
  private final IdentityHashMap<Batch.Walk, CopyPlan> unpacking = new IdentityHashMap<>();

  /** The batches come largest first. */
  BatchRun(List<Batch> batches, int bytes) {
    this.batches = batches;
    this.bytes = bytes;
    this.products = batches.stream().mapToDouble(Batch::products).sum();
    for (Batch batch : batches) {
      for (Batch.Slab slab : batch.slabs()) {
        prepare(slab.left(), packing, true);
        prepare(slab.right(), packing, true);
      }
      prepare(batch.output(), unpacking, false);
    }
  }

  private void prepare(
      Batch.Panel panel, IdentityHashMap<Batch.Walk, CopyPlan> plans, boolean packs) {
    panel
        .pieces()
        .forEach(piece -> plans.computeIfAbsent(piece.walk(), walk -> copyPlan(walk, packs)));
  }

  private CopyPlan copyPlan(Batch.Walk walk, boolean packs) {
    List<Axis> axes = new ArrayList<>();
    for (int i = walk.extents().size() - 1; i >= 0; i--) {
      long inTile = walk.inTile().get(i) * bytes;
      long inPanel = walk.inPanel().get(i) * bytes;
      axes.add(
          new Axis(walk.extents().get(i), packs ? inTile : inPanel, 0, packs ? inPanel : inTile));
    }
    return CopyPlan.of(bytes, axes);
  }

  /** Writes the output tiles. All tiles have one type. */
  void run(TileSet left, TileSet right, TileSet output, DType dtype) {
    IntConsumer task = i -> run(batches.get(i), left, right, output, dtype);
    int threads = Parallel.threads();
    // A batch that is too large for one thread's share runs on all of them.
    int alone = 0;
    for (double rest = products; alone < batches.size(); alone++) {
      double own = batches.get(alone).products();
      if (threads > 1 && own <= 1.2 * rest / threads && rest > Batch.PRODUCTS_PER_THREAD) {
        break;
      }
      Interruption.check();
      task.accept(alone);
      rest -= own;
    }
    int first = alone;
    Parallel.tasks(batches.size() - first, i -> task.accept(first + i));
  }

  private void run(Batch batch, TileSet left, TileSet right, TileSet output, DType dtype) {
    Batch.Panel sums = batch.output();
    long leftSize = 0;
    long rightSize = 0;
    for (Batch.Slab slab : batch.slabs()) {
      leftSize = Math.max(leftSize, room(slab.left()));
      rightSize = Math.max(rightSize, room(slab.right()));
    }
    try (MemoryScope _ = MemoryScope.open()) {
      Strided scratch = Strided.empty(dtype, leftSize + rightSize + room(sums));
      Strided c =
          sums.isOneTile()
              ? view(sums, output.tile(sums.pieces().getFirst().tile()), 0)
              : view(sums, scratch, leftSize + rightSize);
      boolean adds = false;
      for (Batch.Slab slab : batch.slabs()) {
        Strided a = packed(slab.left(), left, scratch, 0);
        Strided b = packed(slab.right(), right, scratch, leftSize);
        Contraction.contract(a, LEFT, b, RIGHT, c, OUTPUT, Semiring.PLUS_TIMES, adds);
        adds = true;
      }
      if (!sums.isOneTile()) {
        for (Batch.Piece piece : sums.pieces()) {
          requireNonNull(unpacking.get(piece.walk()))
              .run(c.address() + piece.offset() * bytes, output.address(piece.tile()));
        }
      }
    }
  }

  private static long room(Batch.Panel panel) {
    return panel.isOneTile() ? 0 : panel.size();
  }

  private static Strided view(Batch.Panel panel, Strided memory, long offset) {
    return memory.view(
        Strides.of(panel.shape(), panel.strides(), memory.layout().offset() + offset));
  }

  private Strided packed(Batch.Panel panel, TileSet tiles, Strided scratch, long offset) {
    if (panel.isOneTile()) {
      return view(panel, tiles.tile(panel.pieces().getFirst().tile()), 0);
    }
    for (Batch.Piece piece : panel.pieces()) {
      long start = offset + piece.offset();
      requireNonNull(packing.get(piece.walk()))
          .run(tiles.address(piece.tile()), scratch.address() + start * bytes);
      if (!piece.isPlain()) {
        Batch.Walk walk = piece.walk();
        adjust(
            piece,
            scratch.view(
                Strides.of(Lists.longs(walk.extents()), Lists.longs(walk.inPanel()), start)));
      }
    }
    return view(panel, scratch, offset);
  }

  private static void adjust(Batch.Piece piece, Strided values) {
    if (piece.conjugates()) {
      Ufunc.applyInto(values, Op.CONJ, values);
    }
    if (piece.factor() == -1) {
      Ufunc.applyInto(values, Op.NEGATIVE, values);
    } else if (piece.factor() != 1) {
      Ufunc.applyInto(
          values, Op.MULTIPLY, values, Strided.scalar(values.dtype(), (long) piece.factor()));
    }
  }
}
