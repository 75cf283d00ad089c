/** Breaks an einsum into products of a few terms. Unsupported outside Tartan. */
package dev.tartan.plan.internal.sequence;
