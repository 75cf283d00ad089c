package dev.tartan.kotlin

import dev.tartan.Tensor
import dev.tartan.World
import dev.tartan.array.DType
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

internal fun Tensor.holds(vararg expected: Number) =
  assertEquals(expected.map { it.toDouble() }, toDoubleArray().toList())

class OperatorsTest {
  @ParameterizedTest
  @ValueSource(ints = [1, 3, 7])
  fun arithmetic(ranks: Int) =
    World.run(ranks) { world ->
      val a = world.of(longArrayOf(-1, 2, 4))
      val b = world.of(longArrayOf(4, 2, 1)).toSparse()
      val two: Number = 2
      (a + b).holds(3, 4, 5)
      (a + 2).holds(1, 4, 6)
      (2 + a).holds(1, 4, 6)
      (a - b).holds(-5, 0, 3)
      (a - 0.5).holds(-1.5, 1.5, 3.5)
      (1 - a).holds(2, -1, -3)
      (a * b).holds(-4, 4, 4)
      (a * 3L).holds(-3, 6, 12)
      (0.5f * a).holds(-0.5, 1, 2)
      (a / b).holds(-0.25, 1, 4)
      (a / 2).holds(-0.5, 1, 2)
      (a / two).holds(-0.5, 1, 2)
      (2 / a).holds(-2, 1, 0.5)
      (a % b).holds(3, 0, 0)
      (a % 3).holds(2, 2, 1)
      (7 % b).holds(3, 1, 0)
      (a pow b).holds(1, 4, 4)
      (a pow 3).holds(-1, 8, 64)
      (3 pow b).holds(81, 9, 3)
      (-a).holds(1, -2, -4)
      (+a).holds(-1, 2, 4)
      (a matmul b).holds(4)
    }

  @Test
  fun numbersAreWeak() {
    val floats = World.local().ones(DType.FLOAT32, 2)
    val bytes = World.local().ones(DType.INT8, 2)
    assertEquals(DType.FLOAT32, (0.1 * floats + 1).dtype())
    assertEquals(DType.INT8, (bytes * 2L - 1).dtype())
    assertEquals(Long.MAX_VALUE, (World.local().scalar(1) + (Long.MAX_VALUE - 1)).toLong())
    assertThrows<IllegalArgumentException> { bytes + 300 }
  }

  @Test
  fun comparisons() {
    val a = World.local().arange(3)
    for (one in listOf(World.local().scalar(1), World.local().ones(DType.FLOAT32, 3))) {
      (a lt one).holds(1, 0, 0)
      (a le one).holds(1, 1, 0)
      (a gt one).holds(0, 0, 1)
      (a ge one).holds(0, 1, 1)
      (a eq one).holds(0, 1, 0)
      (a ne one).holds(1, 0, 1)
    }
    ((a le 1) and (a ge 1)).holds(0, 1, 0)
    ((a lt 1) or (a gt 1)).holds(1, 0, 1)
    ((a eq 1) xor (a ne 0)).holds(0, 0, 1)
    (!a).holds(1, 0, 0)
  }

  @Test
  fun aScopeFreesAllButWhatIsKept() {
    val world = World.local()
    lateinit var dropped: Tensor
    lateinit var kept: Tensor
    val result = world.scoped {
      dropped = world.arange(3) + 1
      kept = keep(dropped * 2)
      dropped * 3
    }
    result.holds(3, 6, 9)
    kept.holds(2, 4, 6)
    assertThrows<IllegalStateException> { dropped.toLongArray() }
  }
}
