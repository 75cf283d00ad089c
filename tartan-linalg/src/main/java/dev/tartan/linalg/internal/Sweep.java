package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;
import java.util.Arrays;
import java.util.Objects;

/**
 * A pass over a matrix's blocks of columns. The owner of each makes a panel of it, and every rank
 * applies the panel to its own columns of a target. The next panel is made and sent while this one
 * is applied, so that neither the other ranks nor the other threads wait for it.
 */
abstract class Sweep {
  /** A task packs the whole panel for its product, which narrower ones would not repay. */
  private static final int NARROWEST_TASK = 48;

  /** Messages move only between tasks. */
  private static final int WIDEST_TASK_AMONG_RANKS = 768;

  final Cyclic source;
  final Cycle cycle;
  private final Cyclic target;
  private final int blocks;
  private final boolean backward;

  /** Sweeps over the blocks that hold the first {@code columns} columns. */
  Sweep(Cyclic source, int columns, Cyclic target, boolean backward) {
    this.source = source;
    this.cycle = source.cycle();
    this.target = target;
    this.blocks = Math.ceilDiv(columns, cycle.block());
    this.backward = backward;
  }

  /** Returns the height of panel k, which is as wide as its block. */
  abstract int panelRows(int k);

  /** Makes panel k, on its owner. It must not throw, or the other ranks would wait for ever. */
  abstract void produce(int k, Block panel);

  /** Applies panel k to some of this rank's columns of the target. */
  abstract void apply(int k, Block panel, int from, int to);

  /** Lets each rank read panel k before it is applied. If it returns false, the sweep ends. */
  boolean accept(int k, Block panel) {
    return true;
  }

  /** Returns the first column of the target that panel k changes. */
  int firstColumn(int k) {
    return inPlace() ? cycle.start(k + 1) : 0;
  }

  /** Returns how much more work the first of the columns to update are than the average. */
  int skew() {
    return 1;
  }

  /** Collective. */
  final void run() {
    if (blocks == 0) {
      return;
    }
    int tallest = Math.max(panelRows(0), panelRows(blocks - 1));
    Ring ring = new Ring(source.team(), source.complex(), tallest, cycle.width(0));
    Block first = open(ring, block(0));
    if (source.owns(block(0))) {
      produce(block(0), first);
      ring.fill();
    }
    for (int step = 0; step < blocks; step++) {
      Block panel = ring.take();
      if (!accept(block(step), panel)) {
        break;
      }
      step(ring, step, panel);
    }
    ring.finish();
  }

  private void step(Ring ring, int step, Block panel) {
    int k = block(step);
    int next = block(step + 1);
    Block upcoming = step + 1 < blocks ? open(ring, next) : null;
    int ahead = upcoming != null && source.owns(next) ? 1 : 0;
    int from = target.before(firstColumn(k));
    // A factorization must bring the next block up to date before it makes a panel of it.
    int rest = ahead == 1 && inPlace() ? from + cycle.width(next) : from;
    int[] bounds = taskBounds(rest, target.local().columns());
    Parallel.tasks(
        ahead + bounds.length - 1,
        task -> {
          if (task >= ahead) {
            apply(k, panel, bounds[task - ahead], bounds[task - ahead + 1]);
          } else {
            if (rest > from) {
              apply(k, panel, from, rest);
            }
            produce(next, Objects.requireNonNull(upcoming));
            ring.fill();
          }
          ring.poll();
        });
  }

  /** Tasks shrink towards the end, so that the threads finish together. */
  private int[] taskBounds(int from, int to) {
    int threads = Parallel.threads();
    int widest = cycle.ranks() == 1 ? Integer.MAX_VALUE : WIDEST_TASK_AMONG_RANKS;
    int[] bounds = new int[(to - from) / NARROWEST_TASK + 2];
    int count = 0;
    for (int at = from; at < to; ) {
      bounds[count++] = at;
      int share = threads == 1 ? to - at : (to - at) / (threads * skew()) & -Long.BYTES;
      at += Math.clamp(share, NARROWEST_TASK, widest);
    }
    bounds[count] = to;
    return Arrays.copyOf(bounds, count + 1);
  }

  private Block open(Ring ring, int k) {
    return ring.open(cycle.owner(k), panelRows(k), cycle.width(k));
  }

  private int block(int step) {
    return backward ? blocks - 1 - step : step;
  }

  private boolean inPlace() {
    return target.equals(source);
  }
}
