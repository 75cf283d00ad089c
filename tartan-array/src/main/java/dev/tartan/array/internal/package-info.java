/** Unsupported: memory, strides and threads, on which every kernel stands. */
package dev.tartan.array.internal;
