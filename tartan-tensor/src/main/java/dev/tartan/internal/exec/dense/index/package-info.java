/** Reads and writes dense shards at listed positions. */
package dev.tartan.internal.exec.dense.index;
