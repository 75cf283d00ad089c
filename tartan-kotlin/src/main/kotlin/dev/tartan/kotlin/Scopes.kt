package dev.tartan.kotlin

import dev.tartan.Scope
import dev.tartan.Tensor
import dev.tartan.World

/**
 * Runs [block], and frees all that it made but its result and what it passed to [Scope.keep]. For
 * other results write `scope().use { }`. Not collective.
 */
fun World.scoped(block: Scope.() -> Tensor): Tensor = scope().use { it.keep(it.block()) }
