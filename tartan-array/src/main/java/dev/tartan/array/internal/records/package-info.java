/** Kernels over records of primitives, held as an array for each field. */
package dev.tartan.array.internal.records;
