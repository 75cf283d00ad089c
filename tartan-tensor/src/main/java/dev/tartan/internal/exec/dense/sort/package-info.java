/** Sorting, searching and counting of dense shards. */
package dev.tartan.internal.exec.dense.sort;
