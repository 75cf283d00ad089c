/** Unsupported: weighted sums of neighbours on one rank. */
package dev.tartan.array.internal.stencil;
