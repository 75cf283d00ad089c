package dev.tartan.kotlin

import dev.tartan.Index
import dev.tartan.World
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

class SubscriptsTest {
  private val counting = World.local().arange(5)

  @ParameterizedTest
  @ValueSource(ints = [1, 3, 7])
  fun itemsMix(ranks: Int) =
    World.run(ranks) { world ->
      val a = world.arange(15).reshape(5, 3)
      a[1..3, 0].holds(3, 6, 9)
      a.toSparse()[1L..<3L, -1].holds(5, 8)
      a[2].holds(6, 7, 8)
      a[":", 1].holds(1, 4, 7, 10, 13)
      a["-1, ::-1"].holds(14, 13, 12)
      a[Index.from(3), 2 downTo 0 step 2].holds(11, 9, 14, 12)
      a[world.of(longArrayOf(4, 0)), 1].holds(13, 1)
      a[a gt 12].holds(13, 14)
      assertEquals(0, a[4, 2].ndim())
      a.with(index(1..3, 0), world.scalar(-1))[":", 0].holds(0, -1, -1, -1, 12)
    }

  @Test
  fun aProgressionPicksThePositionsThatItHolds() {
    for (side in listOf(0..7, -8..-1)) {
      for (first in side) for (last in side) for (step in listOf(-3, -2, -1, 1, 2, 3)) {
        val positions = IntProgression.fromClosedRange(first, last, step)
        val inside = positions.filter { it in -5..4 }
        // A start beyond the axis is clamped to it, as in NumPy, and so shifts the steps.
        if (first in -5..4 || step in -1..1) {
          val expected = inside.map { it.mod(5).toLong() }
          assertEquals(expected, counting[positions].toLongArray().toList(), "$positions")
        }
      }
    }
  }

  @Test
  fun emptyAndEndlessRanges() {
    counting[emptyList<Int>().indices].holds()
    counting[emptyList<Int>().indices.reversed()].holds()
    counting[0..<0].holds()
    counting[3..Long.MAX_VALUE].holds(3, 4)
    counting[-2..<0].holds(3, 4)
  }

  @Test
  fun whatHasNoClearMeaningIsRefused() {
    for ((item, cause) in listOf(1..-1 to "both ends", -2..1 to "both ends", 1.5 to "Double 1.5")) {
      val message = assertThrows<IllegalArgumentException> { counting[item] }.message.orEmpty()
      assertTrue(cause in message, message)
    }
  }
}
