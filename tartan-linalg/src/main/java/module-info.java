import org.jspecify.annotations.NullMarked;

/** The dense factorizations behind {@code Linalg}. It has no public API, and knows no tensors. */
@NullMarked
module dev.tartan.linalg {
  requires transitive dev.tartan.comm;
  requires transitive dev.tartan.plan;

  exports dev.tartan.linalg.internal to
      dev.tartan;
}
