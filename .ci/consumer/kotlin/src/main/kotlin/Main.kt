import dev.tartan.World
import dev.tartan.kotlin.*

fun main() =
  World.run { world ->
    val a = world.split(0).arange(12).reshape(4, 3)
    val column = world.scoped { 2 * a[1..3, 0] + 1 }
    world.println("${world.size()} ranks: ${(column matmul column).toLong()}")
  }
