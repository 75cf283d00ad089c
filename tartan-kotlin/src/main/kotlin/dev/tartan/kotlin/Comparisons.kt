package dev.tartan.kotlin

import dev.tartan.Elementwise
import dev.tartan.Tensor

// Kotlin's own comparison operators can give only one Boolean.

/** True where `this < other`. Collective. */
infix fun Tensor.lt(other: Tensor): Tensor = Elementwise.less(this, other)

/** True where `this < other`. The number is weak. Collective. */
infix fun Tensor.lt(other: Number): Tensor = Elementwise.less(this, other)

/** True where `this <= other`. Collective. */
infix fun Tensor.le(other: Tensor): Tensor = Elementwise.lessEqual(this, other)

/** True where `this <= other`. The number is weak. Collective. */
infix fun Tensor.le(other: Number): Tensor = Elementwise.lessEqual(this, other)

/** True where `this > other`. Collective. */
infix fun Tensor.gt(other: Tensor): Tensor = Elementwise.greater(this, other)

/** True where `this > other`. The number is weak. Collective. */
infix fun Tensor.gt(other: Number): Tensor = Elementwise.greater(this, other)

/** True where `this >= other`. Collective. */
infix fun Tensor.ge(other: Tensor): Tensor = Elementwise.greaterEqual(this, other)

/** True where `this >= other`. The number is weak. Collective. */
infix fun Tensor.ge(other: Number): Tensor = Elementwise.greaterEqual(this, other)

/** True where `this == other`. Collective. */
infix fun Tensor.eq(other: Tensor): Tensor = Elementwise.equal(this, other)

/** True where `this == other`. The number is weak. Collective. */
infix fun Tensor.eq(other: Number): Tensor = Elementwise.equal(this, other)

/** True where `this != other`. Collective. */
infix fun Tensor.ne(other: Tensor): Tensor = Elementwise.notEqual(this, other)

/** True where `this != other`. The number is weak. Collective. */
infix fun Tensor.ne(other: Number): Tensor = Elementwise.notEqual(this, other)

/** Elementwise `and` of booleans, or of the bits of integers. Collective. */
infix fun Tensor.and(other: Tensor): Tensor = Elementwise.bitwiseAnd(this, other)

/** Elementwise `or` of booleans, or of the bits of integers. Collective. */
infix fun Tensor.or(other: Tensor): Tensor = Elementwise.bitwiseOr(this, other)

/** Elementwise `xor` of booleans, or of the bits of integers. Collective. */
infix fun Tensor.xor(other: Tensor): Tensor = Elementwise.bitwiseXor(this, other)

/** True where an element is zero or false. Collective. */
operator fun Tensor.not(): Tensor = Elementwise.logicalNot(this)
