package dev.tartan.kotlin

import dev.tartan.Elementwise
import dev.tartan.Tensor

// Kotlin already takes a tensor's own div methods for the operator.

/** Adds elementwise. Collective. */
operator fun Tensor.plus(other: Tensor): Tensor = Elementwise.add(this, other)

/** Adds elementwise. The number is weak. Collective. */
operator fun Tensor.plus(other: Number): Tensor = Elementwise.add(this, other)

/** Adds elementwise. The number is weak. Collective. */
operator fun Number.plus(other: Tensor): Tensor = Elementwise.add(this, other)

/** Subtracts elementwise. Collective. */
operator fun Tensor.minus(other: Tensor): Tensor = Elementwise.subtract(this, other)

/** Subtracts elementwise. The number is weak. Collective. */
operator fun Tensor.minus(other: Number): Tensor = Elementwise.subtract(this, other)

/** Subtracts elementwise. The number is weak. Collective. */
operator fun Number.minus(other: Tensor): Tensor = Elementwise.subtract(this, other)

/** Multiplies elementwise. Collective. */
operator fun Tensor.times(other: Tensor): Tensor = Elementwise.multiply(this, other)

/** Multiplies elementwise. The number is weak. Collective. */
operator fun Tensor.times(other: Number): Tensor = Elementwise.multiply(this, other)

/** Multiplies elementwise. The number is weak. Collective. */
operator fun Number.times(other: Tensor): Tensor = Elementwise.multiply(this, other)

/** Divides elementwise; integers give floats. The number is weak. Collective. */
operator fun Tensor.div(other: Number): Tensor = Elementwise.divide(this, other)

/** Divides elementwise; integers give floats. The number is weak. Collective. */
operator fun Number.div(other: Tensor): Tensor = Elementwise.divide(this, other)

/** The remainder, with the divisor's sign as in NumPy. Collective. */
operator fun Tensor.rem(other: Tensor): Tensor = Elementwise.remainder(this, other)

/** The remainder, with the divisor's sign as in NumPy. The number is weak. Collective. */
operator fun Tensor.rem(other: Number): Tensor = Elementwise.remainder(this, other)

/** The remainder, with the divisor's sign as in NumPy. The number is weak. Collective. */
operator fun Number.rem(other: Tensor): Tensor = Elementwise.remainder(this, other)

/** Raises to a power elementwise. Collective. */
infix fun Tensor.pow(other: Tensor): Tensor = Elementwise.pow(this, other)

/** Raises to a power elementwise. The number is weak. Collective. */
infix fun Tensor.pow(other: Number): Tensor = Elementwise.pow(this, other)

/** Raises to a power elementwise. The number is weak. Collective. */
infix fun Number.pow(other: Tensor): Tensor = Elementwise.pow(this, other)

/** Negates every element. Collective. */
operator fun Tensor.unaryMinus(): Tensor = Elementwise.negative(this)

/** The same numbers. Collective. */
operator fun Tensor.unaryPlus(): Tensor = Elementwise.positive(this)

/** The matrix product, as [Tensor.matmul]. Collective. */
infix fun Tensor.matmul(other: Tensor): Tensor = this.matmul(other)
