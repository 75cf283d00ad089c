/** Moves dense matrices to the engines of {@code tartan-linalg}, and their results back. */
package dev.tartan.internal.exec.dense.linalg;
