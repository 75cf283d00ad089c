/** Unsupported: OpenBLAS through the foreign function API. */
package dev.tartan.array.internal.blas;
