/** Views of dense shards, and copies in other shapes. */
package dev.tartan.internal.exec.dense.shape;
