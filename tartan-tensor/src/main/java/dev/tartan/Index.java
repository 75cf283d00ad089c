package dev.tartan;

import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.IndexHandle;
import dev.tartan.internal.composite.Item;
import dev.tartan.internal.composite.SubscriptParser;
import java.util.Arrays;
import java.util.List;

/**
 * What stands between the square brackets in NumPy: one item, or several in a row. {@link Indexing}
 * applies it. An index is immutable, and nothing here is collective.
 *
 * {@snippet :
 * Indexing.get(x, Index.from(1), Index.step(-1));   // x[1:, ::-1]
 * Indexing.get(x, "1:, ::-1");                      // the same
 * Indexing.get(x, Index.of(rows), Index.at(0));     // x[rows, 0]
 * }
 *
 * <p>Negative positions count from the end, and a slice's bounds are clamped to its axis.
 */
public sealed interface Index permits IndexHandle {

  /** Returns {@code :}, a whole axis. */
  static Index all() {
    return step(1);
  }

  /** Returns {@code None}, which inserts an axis of extent 1. */
  static Index newAxis() {
    return IndexHandle.of(new Item.NewAxis());
  }

  /** Returns {@code ...}, as many whole axes as the other items leave. */
  static Index ellipsis() {
    return IndexHandle.of(new Item.Ellipsis());
  }

  /** Returns one position, whose axis the result lacks. */
  static Index at(long position) {
    return IndexHandle.of(new Item.At(position));
  }

  /** Returns {@code start:stop}. */
  static Index range(long start, long stop) {
    return range(start, stop, 1);
  }

  /** Returns {@code start:stop:step}. The step may be negative. */
  static Index range(long start, long stop, long step) {
    return IndexHandle.of(Item.Range.of(start, stop, step));
  }

  /** Returns {@code start:}. */
  static Index from(long start) {
    return from(start, 1);
  }

  /** Returns {@code start::step}, which runs to the axis's start if the step is negative. */
  static Index from(long start, long step) {
    return IndexHandle.of(Item.Range.of(start, null, step));
  }

  /** Returns {@code :stop}. */
  static Index to(long stop) {
    return IndexHandle.of(Item.Range.of(null, stop, 1));
  }

  /** Returns {@code ::step}; -1 reverses an axis. */
  static Index step(long step) {
    return IndexHandle.of(Item.Range.of(null, null, step));
  }

  /**
   * Returns the positions that an integer tensor lists, or those at which a BOOL tensor is true. A
   * mask stands for as many axes as it has.
   */
  static Index of(Tensor positions) {
    return IndexHandle.of(Item.of(value(positions)));
  }

  /**
   * Reads NumPy's notation without the outer brackets, such as {@code "..., 2:-1, None"}: integers,
   * slices, {@code None}, {@code newaxis} and {@code ...}, separated by commas.
   */
  static Index of(String text) {
    return new IndexHandle(SubscriptParser.parse(text));
  }

  /** Returns the indices one after another, as if separated by commas. */
  static Index of(Index... parts) {
    return new IndexHandle(
        Arrays.stream(parts).map(IndexHandle::items).flatMap(List::stream).toList());
  }
}
