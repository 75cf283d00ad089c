package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how to run floating-point products that one thread computes, since choosing an engine
 * takes longer than a small product does. The choice depends on the key alone, so a first call
 * gives the same bits as later ones.
 */
final class Shortcuts {
  private static final int CAPACITY = 1024;

  /** What {@link Scheduler} and {@link Routes} spend on a job before the JIT has finished them. */
  private static final double CHOOSING_CYCLES = 30_000;

  /** Up to this many multiplications take no longer than a call to OpenBLAS. */
  private static final long GATHERED_WORK = 128;

  private static final long MOST_TABLE_ENTRIES = 2048;

  private static final Map<Key, Optional<Shortcut>> KNOWN = new ConcurrentHashMap<>();

  private static final class Key {
    private final long[] facts;
    private int count;

    Key(int capacity) {
      facts = new long[capacity];
    }

    void add(long fact) {
      facts[count++] = fact;
    }

    void add(Strided array, int[] labels) {
      add(labels.length);
      for (int axis = 0; axis < labels.length; axis++) {
        add(labels[axis]);
        add(array.extent(axis));
        add(array.stride(axis));
      }
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && Arrays.equals(facts, key.facts);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(facts);
    }
  }

  private record Gather(PortableKernel kernel, OffsetTables tables, double cycles)
      implements Shortcut {
    @Override
    public void run(long a, long b, long c, boolean add) {
      kernel.gather(a, b, c, tables, add);
    }
  }

  private Shortcuts() {}

  /** The shortcut for arrays that are not empty, or null if they need the {@link Scheduler}. */
  @SuppressWarnings("EnumOrdinal") // The key is never stored.
  static @Nullable Shortcut find(
      Strided a,
      int[] aLabels,
      Strided b,
      int[] bLabels,
      Strided c,
      int[] cLabels,
      SemiringOps ring) {
    DType dtype = c.dtype();
    if (ring.kind() != SemiringOps.Kind.PLUS_TIMES
        || a.dtype() != dtype
        || b.dtype() != dtype
        || !dtype.realType().isFloating()
        || aLabels.length != a.ndim()
        || bLabels.length != b.ndim()
        || cLabels.length != c.ndim()) {
      return null;
    }
    boolean sameStart = a.address() == b.address();
    Key key = new Key(6 + 3 * (aLabels.length + bLabels.length + cLabels.length));
    key.add(dtype.ordinal());
    key.add(Parallel.threads());
    key.add(sameStart ? 1 : 0);
    key.add(a, aLabels);
    key.add(b, bLabels);
    key.add(c, cLabels);
    Optional<Shortcut> known = KNOWN.get(key);
    if (known == null) {
      Operand first = new Operand(dtype, 0);
      Operand second = new Operand(dtype, sameStart ? 0 : 1);
      known =
          choose(
              new Job(
                  ring,
                  first,
                  second,
                  first,
                  Labels.axes(a, aLabels, b, bLabels, c, cLabels),
                  false));
      if (KNOWN.size() >= CAPACITY) {
        KNOWN.clear();
      }
      KNOWN.put(key, known);
    }
    return known.orElse(null);
  }

  private static Optional<Shortcut> choose(Job job) {
    boolean real = job.dtype().isFloating();
    if (real && job.work() <= GATHERED_WORK) {
      return Optional.of(gather(job));
    }
    if (!Scheduler.runsWhole(job) || Gram.find(job) != null) {
      return Optional.empty();
    }
    Shortcut best = MatrixShortcut.of(job);
    long outputs = job.elements(Role.C);
    if (real && outputs + job.work() / outputs <= MOST_TABLE_ENTRIES) {
      Shortcut gather = gather(job);
      best = best == null || gather.cycles() < best.cycles() ? gather : best;
    }
    boolean pays = best != null && best.cycles() <= Routes.cycles(job) + CHOOSING_CYCLES;
    return pays && (best instanceof Gather || OpenBlas.isAvailable())
        ? Optional.ofNullable(best)
        : Optional.empty();
  }

  private static Shortcut gather(Job job) {
    double cycles = 4.0 * (double) (job.work() + job.elements(Role.C));
    return new Gather(Kernels.portable(job), new OffsetTables(job.axes()), cycles);
  }
}
