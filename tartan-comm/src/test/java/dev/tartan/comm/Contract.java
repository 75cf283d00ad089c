package dev.tartan.comm;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.function.Executable;

/**
 * What every transport must do, at any number of ranks. Each static method of the listed classes
 * that takes just a communicator is one clause.
 */
final class Contract {
  /** A clause that needs {@code tartan.checks=collective} under MPI. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Checked {}

  private static final List<Class<?>> CHAPTERS =
      List.of(
          ExchangeContract.class,
          ReductionContract.class,
          MessageContract.class,
          BufferContract.class,
          TopologyContract.class,
          ObjectContract.class,
          MisuseContract.class);

  private Contract() {}

  static List<Method> clauses(boolean checked) {
    return CHAPTERS.stream()
        .flatMap(chapter -> Arrays.stream(chapter.getDeclaredMethods()))
        .filter(method -> List.of(method.getParameterTypes()).equals(List.of(Communicator.class)))
        .filter(method -> !Modifier.isPrivate(method.getModifiers()))
        .filter(method -> checked || !method.isAnnotationPresent(Checked.class))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  /** Runs the clauses one after another. Other modules' transports call it by reflection. */
  static void holdAll(Communicator comm, boolean checked) throws ReflectiveOperationException {
    for (Method clause : clauses(checked)) {
      clause.invoke(null, comm);
      comm.barrier();
    }
  }

  /** Runs all clauses under a launcher, and prints what a test then looks for. */
  static void main() {
    boolean checked = "collective".equals(System.getProperty("tartan.checks"));
    Communicator.run(comm -> holdAll(comm, checked));
    Communicator.run(
        comm -> {
          Communicator.run(Communicator::barrier);
          long nodes = comm.allReduce(comm.splitByNode().rank() == 0 ? 1 : 0, Monoid.SUM);
          if (comm.rank() == 0) {
            System.out.println(verdict(checked, comm.size(), nodes));
          }
        });
  }

  static String verdict(boolean checked, int ranks, long nodes) {
    return clauses(checked).size() + " clauses hold on " + ranks + " ranks of " + nodes + " nodes";
  }

  static long[] longs(long count, LongUnaryOperator element) {
    return LongStream.range(0, count).map(element).toArray();
  }

  /** The concatenation of what each rank contributes. */
  static long[] joined(int ranks, IntFunction<long[]> part) {
    return IntStream.range(0, ranks).mapToObj(part).flatMapToLong(Arrays::stream).toArray();
  }

  /** The same values in a view that is not contiguous. */
  static NdArray strided(NdArray array) {
    long[] shape = array.shape();
    shape[0] *= 2;
    NdArray view = NdArray.zeros(array.dtype(), shape).slice(0, -1, Long.MIN_VALUE, -2);
    view.copyFrom(array);
    return view;
  }

  static void assertRefused(Class<? extends Throwable> type, Executable call, String... words) {
    assertMentions(assertThrows(type, call).getMessage(), words);
  }

  static void assertMentions(String text, String... words) {
    for (String word : words) {
      assertTrue(text.contains(word), () -> "'" + word + "' is missing from: " + text);
    }
  }
}
