package dev.tartan.array.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Copies of one loop class, each with its own constants, so that the JIT compiles every copy for
 * its own operators and inlines them. A loop shared by several lambdas would call them instead.
 *
 * <p>The loop class is top-level, implements {@code T}, has a constructor without parameters and no
 * lambdas or nested classes, and is never used directly. It reads its constants like this:
 *
 * <pre>{@code
 * private static final DoubleBinaryOperator ADD =
 *     ClassClones.constant(MethodHandles.lookup(), 0, DoubleBinaryOperator.class);
 * }</pre>
 *
 * @param <T> the interface through which the copies are called
 */
public final class ClassClones<T> {
  private static final int CAPACITY = 128;

  private final MethodHandles.Lookup lookup;
  private final Class<T> type;
  private final byte[] classFile;
  private final Map<List<Object>, T> recentlyUsed = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Prepares to copy {@code loopClass}.
   *
   * @param lookup {@code MethodHandles.lookup()}, called in the loop class's package
   */
  public ClassClones(MethodHandles.Lookup lookup, Class<? extends T> loopClass, Class<T> type) {
    this.lookup = lookup;
    this.type = type;
    String file = loopClass.getSimpleName() + ".class";
    try (InputStream in = loopClass.getResourceAsStream(file)) {
      classFile = Objects.requireNonNull(in, file).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns an instance of the copy for these constants, which are compared by {@code equals}. */
  public synchronized T with(Object... constants) {
    T instance = recentlyUsed.computeIfAbsent(List.of(constants), this::define);
    if (recentlyUsed.size() > CAPACITY) {
      recentlyUsed.remove(recentlyUsed.keySet().iterator().next());
    }
    return instance;
  }

  /**
   * As {@link #with}, for constants that include a monoid's or its semiring's operators. A copy for
   * an operator with state is kept by the monoid alone, so that dropping that frees what it
   * captured.
   */
  public T keptBy(MonoidOps owner, Object... constants) {
    List<Object> values = List.of(constants);
    return type.cast(
        owner.loops.computeIfAbsent(
            List.of(this, values),
            _ ->
                values.stream().anyMatch(ClassClones::mayCapture)
                    ? define(values)
                    : with(constants)));
  }

  private static boolean mayCapture(Object constant) {
    boolean isOperator =
        constant instanceof DoubleBinaryOperator || constant instanceof LongBinaryOperator;
    return isOperator
        && (!constant.getClass().isHidden() || constant.getClass().getDeclaredFields().length > 0);
  }

  /** Returns one of the constants of the copy whose static initialiser is calling. */
  public static <C> C constant(MethodHandles.Lookup caller, int index, Class<C> type) {
    try {
      return Objects.requireNonNull(
          MethodHandles.classDataAt(caller, ConstantDescs.DEFAULT_NAME, type, index),
          "a loop class is used only through its copies");
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private T define(List<Object> constants) {
    try {
      Class<?> copy =
          lookup.defineHiddenClassWithClassData(classFile, constants, true).lookupClass();
      var constructor = copy.getDeclaredConstructor();
      constructor.setAccessible(true);
      return type.cast(constructor.newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot copy a loop class for " + type.getName(), e);
    }
  }
}
