/** Runs einsum plans with collectives and local kernels. Unsupported. */
package dev.tartan.internal.einsum;
