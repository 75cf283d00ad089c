import org.jspecify.annotations.NullMarked;

/** One rank's data: off-heap arrays, their element types, and the algebras that combine them. */
@NullMarked
module dev.tartan.array {
  requires static jdk.incubator.vector;
  requires static transitive org.jspecify;
  requires jdk.management;
  requires org.apache.commons.numbers.complex;
  requires org.apache.commons.rng.api;
  requires org.apache.commons.rng.core;

  exports dev.tartan.array;
  exports dev.tartan.array.internal to
      dev.tartan,
      dev.tartan.arrow,
      dev.tartan.linalg,
      dev.tartan.comm,
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.array.internal.blas to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.cli;
  exports dev.tartan.array.internal.contract to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.cli;
  exports dev.tartan.array.internal.copy to
      dev.tartan,
      dev.tartan.comm,
      dev.tartan.io;
  exports dev.tartan.array.internal.elementwise to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.comm,
      dev.tartan.io;
  exports dev.tartan.array.internal.fft to
      dev.tartan;
  exports dev.tartan.array.internal.fuse to
      dev.tartan;
  exports dev.tartan.array.internal.index to
      dev.tartan,
      dev.tartan.comm,
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.array.internal.records to
      dev.tartan;
  exports dev.tartan.array.internal.reduce to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.comm,
      dev.tartan.io;
  exports dev.tartan.array.internal.stencil to
      dev.tartan;
  exports dev.tartan.array.internal.sparse to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.io,
      dev.tartan.cli;
}
