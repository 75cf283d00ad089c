/**
 * Records a function as a graph of primitives, plans fused loops and buffers for it, and runs them.
 */
package dev.tartan.internal.trace;
