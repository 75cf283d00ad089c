package dev.tartan.kotlin

import dev.tartan.World
import dev.tartan.array.DType
import dev.tartan.testkit.Checkout
import kotlin.io.path.readText
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertTrue
import org.junit.jupiter.api.Test

/** Runs the samples of docs/kotlin.md, and checks that the page shows these. */
class DocSamplesTest {
  @Test
  fun samples() =
    World.run(2) { world ->
      val a = world.arange(12).reshape(4, 3).astype(DType.FLOAT64)
      val centred = (a - a.mean(0)) / 2
      val gram = centred.transpose() matmul centred
      world.println(a[1..3, 0] * gram[0, 0])
      assertEquals(11.25, gram[0, 0].toDouble())

      var x = world.ones(DType.FLOAT64, 1000)
      repeat(10) { x = world.scoped { 0.5 * (x + 2 / x) } }
      val total = world.scope().use { (x * x).sum().toDouble() }
      assertEquals(2000.0, total, 1e-9)
    }

  @Test
  fun thePageShowsThem() {
    val here = Checkout.path("tartan-kotlin/src/test/kotlin/dev/tartan/kotlin/DocSamplesTest.kt")
    val run = here.readText().lines().map(String::trim)
    val page = Checkout.path("docs/kotlin.md").readText()
    val shown =
      Regex("(?s)```kotlin\n(.*?)```")
        .findAll(page)
        .flatMap { it.groupValues[1].lines() }
        .map(String::trim)
        .filterNot { it.startsWith("import") || it.startsWith("World.run") }
        .toList()
    assertTrue(shown.isNotEmpty())
    assertEquals(emptyList<String>(), shown - run.toSet())
  }
}
