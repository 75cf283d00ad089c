package dev.tartan.array.internal.records;

import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pairing;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Used only through copies, each of which inlines its records' constructors and its functions, so
 * that no record need be allocated. Sums stay in memory: the JIT allocates what a loop carries.
 */
final class RecordLoops implements RecordKernels.Loops {
  private static final MethodHandle LOAD_X = handle(0);
  private static final MethodHandle LOAD_Y = handle(1);
  private static final MethodHandle STORE = handle(2);

  private static MethodHandle handle(int index) {
    return ClassClones.constant(MethodHandles.lookup(), index, MethodHandle.class);
  }

  private static Object load(long[] fields, long index) throws Throwable {
    return (Object) LOAD_X.invokeExact(fields, index);
  }

  private static void store(long[] fields, long index, Object record) throws Throwable {
    STORE.invokeExact(fields, index, record);
  }

  @Override
  public void map(Function<Object, Object> function, long[] out, long[] x, long from, long to)
      throws Throwable {
    for (long i = from; i < to; i++) {
      store(out, i, function.apply(load(x, i)));
    }
  }

  @Override
  public void zip(
      BiFunction<Object, Object, Object> function,
      long[] out,
      long[] x,
      long[] y,
      long from,
      long to)
      throws Throwable {
    for (long i = from; i < to; i++) {
      store(out, i, function.apply(load(x, i), (Object) LOAD_Y.invokeExact(y, i)));
    }
  }

  @Override
  public void fold(Operators ring, long[] out, long at, long[] x, long from, long to)
      throws Throwable {
    for (long i = from; i < to; i++) {
      store(out, at, ring.add().apply(load(out, at), load(x, i)));
    }
  }

  @Override
  public void addRun(
      Operators ring, long[] out, long at, long[] x, long entry, long[] y, long from, long length)
      throws Throwable {
    for (long i = 0; i < length; i++) {
      store(
          out,
          at + i,
          ring.add()
              .apply(load(out, at + i), ring.multiply().apply(load(x, entry), load(y, from + i))));
    }
  }

  @Override
  public void addRow(
      Operators ring, long[] out, long[] x, long[] y, Pairing pairing, long row, Indices slots)
      throws Throwable {
    Pairing.Matrix left = pairing.left();
    Pairing.Matrix right = pairing.right();
    for (long p = left.starts().get(row), end = left.starts().get(row + 1); p < end; p++) {
      long picked = left.columns().get(p);
      if (picked >= 0) {
        long entry = left.entries().get(p);
        for (long q = right.starts().get(picked), last = right.starts().get(picked + 1);
            q < last;
            q++) {
          long at = slots.get(right.columns().get(q));
          store(
              out,
              at,
              ring.add()
                  .apply(
                      load(out, at),
                      ring.multiply().apply(load(x, entry), load(y, right.entries().get(q)))));
        }
      }
    }
  }
}
