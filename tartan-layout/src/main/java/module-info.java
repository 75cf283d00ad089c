import org.jspecify.annotations.NullMarked;

/** Who holds which element: meshes, distributions, linear layouts and transfer plans. */
@NullMarked
module dev.tartan.layout {
  requires static transitive org.jspecify;

  exports dev.tartan.layout;
  exports dev.tartan.layout.internal.tiles to
      dev.tartan,
      dev.tartan.plan,
      dev.tartan.io;
  exports dev.tartan.layout.internal to
      dev.tartan,
      dev.tartan.plan,
      dev.tartan.io,
      dev.tartan.cuda,
      dev.tartan.cli;
}
