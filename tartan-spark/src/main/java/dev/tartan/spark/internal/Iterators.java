package dev.tartan.spark.internal;

import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import scala.jdk.javaapi.CollectionConverters;

/** Lazy steps on iterators. A stream's iterator would read ahead through a whole partition. */
final class Iterators {
  private Iterators() {}

  /** Maps each item together with its position. */
  static <A, B> Iterator<B> numbered(Iterator<A> items, BiFunction<Long, A, B> function) {
    long[] position = {0};
    return CollectionConverters.asJava(
        CollectionConverters.asScala(items).map(item -> function.apply(position[0]++, item)));
  }

  static <A> Iterator<A> concat(List<? extends Iterator<A>> parts) {
    return CollectionConverters.asJava(
        CollectionConverters.asScala(parts.iterator())
            .flatMap(part -> CollectionConverters.asScala((Iterator<A>) part)));
  }
}
