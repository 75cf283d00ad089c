package dev.tartan.internal.op;

/** Ends a recording that has met a tiled tensor, whose tiles no type describes. */
public final class TilesNotRecorded extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public TilesNotRecorded() {
    super(
        "a function that uses tiled tensors runs uncompiled, and has no plan; call toDense() on them to compile it");
  }
}
