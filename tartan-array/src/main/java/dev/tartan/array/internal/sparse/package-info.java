/** Unsupported: sparse blocks and their kernels. */
package dev.tartan.array.internal.sparse;
