import org.jspecify.annotations.NullMarked;

/** The methods behind {@code Linalg} and {@code Krylov}. It has no public API, and no tensors. */
@NullMarked
module dev.tartan.linalg {
  requires transitive dev.tartan.comm;
  requires transitive dev.tartan.plan;
  requires org.apache.commons.numbers.complex;

  exports dev.tartan.linalg.internal to
      dev.tartan;
  exports dev.tartan.linalg.internal.krylov to
      dev.tartan;
}
