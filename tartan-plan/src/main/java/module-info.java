import org.jspecify.annotations.NullMarked;

/** Plans einsums without data: parsing, contraction order, mapping onto a mesh, and costs. */
@NullMarked
module dev.tartan.plan {
  requires transitive dev.tartan.layout;

  exports dev.tartan.plan;
  exports dev.tartan.plan.internal to
      dev.tartan,
      dev.tartan.cli;
  exports dev.tartan.plan.internal.cost to
      dev.tartan,
      dev.tartan.linalg,
      dev.tartan.cli;
  exports dev.tartan.plan.internal.mapping to
      dev.tartan,
      dev.tartan.cli;
  exports dev.tartan.plan.internal.program to
      dev.tartan,
      dev.tartan.cli;
  exports dev.tartan.plan.internal.sequence to
      dev.tartan,
      dev.tartan.cli;
  exports dev.tartan.plan.internal.tiled to
      dev.tartan;
  exports dev.tartan.plan.internal.spec to
      dev.tartan,
      dev.tartan.cli;
}
