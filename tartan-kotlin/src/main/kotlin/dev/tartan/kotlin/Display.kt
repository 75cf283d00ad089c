package dev.tartan.kotlin

import dev.tartan.Tensor
import dev.tartan.TensorData

/**
 * The text that a notebook shows: the type and shape and, in a world of one rank, the values as
 * NumPy prints them. Not collective, which is why a larger world's values are left out.
 */
fun Tensor.describe(): String =
  if (world().size() == 1) "$this\n${TensorData.format(this)}" else "$this"
