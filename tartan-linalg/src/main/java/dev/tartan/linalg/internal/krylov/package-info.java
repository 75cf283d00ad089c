/** Iterative methods, on vectors of which each rank holds a part. */
package dev.tartan.linalg.internal.krylov;
