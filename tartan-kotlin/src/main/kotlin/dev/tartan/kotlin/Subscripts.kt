package dev.tartan.kotlin

import dev.tartan.Index
import dev.tartan.Tensor
import kotlin.math.sign

/** Reads `a[1..3, 0]`, with the items that [index] takes. Collective. */
operator fun Tensor.get(vararg items: Any): Tensor = this.get(index(*items))

/**
 * Joins items into an index, as for [Tensor.with]. Not collective.
 *
 * An item is an integer, a range or progression, a tensor of positions or a mask, an [Index], or
 * text in NumPy's notation. A range holds the positions that it holds in Kotlin, so `1..3` includes
 * 3 and `0..<0` is empty. Negative positions count from the end. As in NumPy, an end that lies
 * outside the axis is moved to its edge before the steps are counted.
 *
 * @throws IllegalArgumentException for any other item, or a range such as `1..-1`, whose ends count
 *   from different ends of the axis
 */
fun index(vararg items: Any): Index = Index.of(*items.map(::item).toTypedArray())

private fun item(item: Any): Index =
  when (item) {
    is Index -> item
    is Int,
    is Long,
    is Short,
    is Byte -> Index.at((item as Number).toLong())
    is IntProgression -> slice(item.first.toLong(), item.last.toLong(), item.step.toLong())
    is LongProgression -> slice(item.first, item.last, item.step)
    is Tensor -> Index.of(item)
    is String -> Index.of(item)
    else ->
      throw IllegalArgumentException(
        "an index takes integers, ranges, tensors, Index values and text, " +
          "but got the ${item::class.simpleName} $item"
      )
  }

private fun slice(first: Long, last: Long, step: Long): Index {
  val (low, high) = if (step > 0) first to last else last to first
  // Kotlin writes 0..<0 and the indices of an empty list as 0..-1.
  if (low == 0L && high == -1L) return Index.range(0, 0)
  require((first < 0) == (last < 0)) {
    "the range from $first to $last counts from both ends of the axis; " +
      "write it in NumPy's notation, as in \"1:\" or \"1:-1\""
  }
  if (low > high) return Index.range(0, 0)
  // One position past the last would wrap round to the axis's other end.
  val reachesEnd =
    if (step > 0) last == -1L || last == Long.MAX_VALUE else last == 0L || last == Long.MIN_VALUE
  return if (reachesEnd) Index.from(first, step) else Index.range(first, last + step.sign, step)
}
