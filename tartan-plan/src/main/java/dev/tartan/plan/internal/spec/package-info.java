/**
 * Reads an einsum spec and binds its indices to the operands' shapes. Unsupported outside Tartan.
 */
package dev.tartan.plan.internal.spec;
