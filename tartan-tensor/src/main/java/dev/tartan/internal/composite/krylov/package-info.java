/** Runs the iterative methods of {@code tartan-linalg} on tensors and on users' functions. */
package dev.tartan.internal.composite.krylov;
