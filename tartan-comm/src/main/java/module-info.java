import org.jspecify.annotations.NullMarked;

/** Typed collectives and messages between embedded ranks or MPI processes. */
@NullMarked
module dev.tartan.comm {
  requires transitive dev.tartan.array;

  exports dev.tartan.comm;
  exports dev.tartan.comm.internal to
      dev.tartan,
      dev.tartan.linalg;
  exports dev.tartan.comm.internal.transport to
      dev.tartan,
      dev.tartan.linalg;
  exports dev.tartan.comm.internal.mpi to
      dev.tartan,
      dev.tartan.cli;
}
