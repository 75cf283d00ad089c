/** Unsupported: strided copies and axis permutations. */
package dev.tartan.array.internal.copy;
