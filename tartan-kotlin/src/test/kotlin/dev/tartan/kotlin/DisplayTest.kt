package dev.tartan.kotlin

import dev.tartan.Sparse
import dev.tartan.World
import dev.tartan.array.DType
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class DisplayTest {
  @Test
  fun denseAndSparseTensorsShowTheirValues() {
    val dense = World.local().arange(4).reshape(2, 2)
    for (tensor in listOf(dense, dense.toSparse())) {
      assertEquals("$tensor\n[[0 1]\n [2 3]]", tensor.describe())
    }
  }

  @Test
  fun aVastTensorShowsItsCorners() {
    val vast = Sparse.zeros(World.local(), DType.INT8, 1L shl 40)
    assertEquals("$vast\n[0 0 0 ... 0 0 0]", vast.describe())
  }

  @Test
  fun oneRankAloneMayDescribe() =
    World.run(3) { world ->
      val split = world.arange(9)
      if (world.rank() == 0) assertEquals("$split", split.describe())
    }
}
