package dev.tartan.internal.op;

/** How a tensor keeps its elements. */
public enum Storage {
  DENSE,
  SPARSE,
  /** Dense tiles, of which some are left out as zero or as images of others. */
  TILED
}
