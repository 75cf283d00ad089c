package dev.tartan.internal.op;

import java.util.Arrays;
import java.util.List;

/** Converts between the lists that let primitives be compared and the arrays that rules use. */
public final class Lists {
  private Lists() {}

  public static List<Long> of(long... values) {
    Long[] boxed = new Long[values.length];
    Arrays.setAll(boxed, i -> values[i]);
    return List.of(boxed);
  }

  public static List<Integer> of(int... values) {
    Integer[] boxed = new Integer[values.length];
    Arrays.setAll(boxed, i -> values[i]);
    return List.of(boxed);
  }

  public static long[] longs(List<Long> values) {
    long[] array = new long[values.size()];
    Arrays.setAll(array, values::get);
    return array;
  }

  public static int[] ints(List<Integer> values) {
    int[] array = new int[values.size()];
    Arrays.setAll(array, values::get);
    return array;
  }
}
