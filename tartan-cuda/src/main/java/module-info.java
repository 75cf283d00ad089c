import org.jspecify.annotations.NullMarked;

/** Plans GPU permutation kernels and writes their source. It has no public API. */
@NullMarked
module dev.tartan.cuda {
  requires transitive dev.tartan.layout;

  exports dev.tartan.cuda.internal to
      dev.tartan.cli;
}
