import org.jspecify.annotations.NullMarked;

/** NumPy and einsum on dense and sparse tensors spread over ranks. Start at {@code World}. */
@NullMarked
module dev.tartan {
  requires transitive dev.tartan.array;
  requires transitive dev.tartan.comm;
  requires transitive dev.tartan.layout;
  requires transitive dev.tartan.plan;
  requires dev.tartan.linalg;

  exports dev.tartan;
  exports dev.tartan.internal to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.create to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.einsum to
      dev.tartan.cli;
  exports dev.tartan.internal.move to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.print to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.shape to
      dev.tartan.io;
  exports dev.tartan.internal.sparse to
      dev.tartan.io,
      dev.tartan.cli;
}
