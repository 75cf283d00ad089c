/** Unsupported: products, norms, decompositions and iterative solvers. */
package dev.tartan.internal.linalg;
