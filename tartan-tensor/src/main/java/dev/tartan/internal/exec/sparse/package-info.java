/** Sparse shards, and the rule for each primitive that has one among its operands. */
package dev.tartan.internal.exec.sparse;
