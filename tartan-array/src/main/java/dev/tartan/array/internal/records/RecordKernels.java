package dev.tartan.array.internal.records;

import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pairing;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Finds the loops for a user's functions of records. There is a copy for each class of function and
 * not for each instance, so the cache holds nothing that a function captured.
 */
public final class RecordKernels {
  /** The loops of {@link RecordLoops}. An array of records is the addresses of its fields. */
  interface Loops {
    void map(Function<Object, Object> function, long[] out, long[] x, long from, long to)
        throws Throwable;

    void zip(
        BiFunction<Object, Object, Object> function,
        long[] out,
        long[] x,
        long[] y,
        long from,
        long to)
        throws Throwable;

    /** Adds a range of {@code x} to one element of {@code out}. */
    void fold(Operators ring, long[] out, long at, long[] x, long from, long to) throws Throwable;

    /** Adds one element of {@code x} times a run of {@code y} to a run of {@code out}. */
    void addRun(
        Operators ring, long[] out, long at, long[] x, long entry, long[] y, long from, long length)
        throws Throwable;

    /** Adds the products of one row of a pairing, where {@code slots} places each column. */
    void addRow(
        Operators ring, long[] out, long[] x, long[] y, Pairing pairing, long row, Indices slots)
        throws Throwable;
  }

  /** A call of a method handle, or of loops that use one. */
  interface Call {
    void run() throws Throwable;
  }

  /** Work on a range. */
  interface RangeCall {
    void run(long from, long to) throws Throwable;
  }

  private static final ClassClones<Loops> CLONES =
      new ClassClones<>(MethodHandles.lookup(), RecordLoops.class, Loops.class);

  /** The calls of a user's function that are worth a thread. */
  private static final long GRAIN = 1 << 12;

  private RecordKernels() {}

  /** Applies a function to fields of one shape, and returns the fields of its results. */
  public static List<Strided> map(
      RecordType result, Function<Object, Object> function, RecordType type, List<Strided> x) {
    Loops loops = CLONES.with(type.load, type.load, result.store, function.getClass());
    List<Strided> out = result.allocate(x.getFirst().shape());
    List<Strided> xs = contiguous(x);
    inRanges(
        x.getFirst().size(),
        1,
        (from, to) -> loops.map(function, addresses(out), addresses(xs), from, to));
    return out;
  }

  /** As {@link #map}, for two arrays of records of one shape. */
  public static List<Strided> zip(
      RecordType result,
      BiFunction<Object, Object, Object> function,
      RecordType xType,
      List<Strided> x,
      RecordType yType,
      List<Strided> y) {
    Loops loops = CLONES.with(xType.load, yType.load, result.store, function.getClass());
    List<Strided> out = result.allocate(x.getFirst().shape());
    List<Strided> xs = contiguous(x);
    List<Strided> ys = contiguous(y);
    inRanges(
        x.getFirst().size(),
        1,
        (from, to) -> loops.zip(function, addresses(out), addresses(xs), addresses(ys), from, to));
    return out;
  }

  static Loops loops(Operators ring) {
    RecordType type = ring.type();
    return CLONES.with(
        type.load, type.load, type.store, ring.add().getClass(), ring.multiply().getClass());
  }

  /**
   * Shares positions that each take about {@code calls} calls between the threads. The caller has a
   * scope open, which keeps the arrays that it made alive.
   */
  static void inRanges(long count, long calls, RangeCall work) {
    Parallel.ranges(
        count,
        Math.ceilDiv(GRAIN, Math.max(1, calls)),
        (from, to) ->
            MemoryScope.asUser(
                () -> {
                  unchecked(() -> work.run(from, to));
                  return null;
                }));
  }

  static List<Strided> contiguous(List<Strided> fields) {
    return fields.stream().map(Strided::contiguous).toList();
  }

  static long[] addresses(List<Strided> fields) {
    return fields.stream().mapToLong(Strided::address).toArray();
  }

  static void unchecked(Call call) {
    try {
      call.run();
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
