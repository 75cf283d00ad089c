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
  exports dev.tartan.internal.composite to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.composite.calibration to
      dev.tartan.cli;
  exports dev.tartan.internal.exec to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.exec.common to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.exec.contract to
      dev.tartan.cli;
  exports dev.tartan.internal.exec.dense to
      dev.tartan.io;
  exports dev.tartan.internal.exec.sparse to
      dev.tartan.io,
      dev.tartan.cli;
  exports dev.tartan.internal.exec.tiled to
      dev.tartan.io;
  exports dev.tartan.internal.op to
      dev.tartan.io,
      dev.tartan.cli;
}
