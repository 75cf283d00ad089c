/** Unsupported: elementwise functions and casts on one rank. */
package dev.tartan.array.internal.elementwise;
