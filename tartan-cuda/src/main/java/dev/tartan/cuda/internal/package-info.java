/**
 * Permutation kernels derived from linear layouts, and a host interpreter for them. Unsupported.
 */
package dev.tartan.cuda.internal;
