package dev.tartan.internal.op;

/** How a tensor keeps its elements. */
public enum Storage {
  DENSE,
  SPARSE
}
