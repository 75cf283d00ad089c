/** Products, norms, decompositions and solvers. */
package dev.tartan.internal.composite.linalg;
