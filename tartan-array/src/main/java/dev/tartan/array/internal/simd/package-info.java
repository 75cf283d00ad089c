/** Unsupported: the only classes that import the Vector API. Check {@code Simd.AVAILABLE} first. */
package dev.tartan.array.internal.simd;
