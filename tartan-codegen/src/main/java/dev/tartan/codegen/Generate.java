package dev.tartan.codegen;

import java.io.IOException;
import java.nio.file.Path;

/** The generator's entry point, run by every build of tartan-array. */
public final class Generate {
  private Generate() {}

  /** Writes every generated source under the folder {@code args[0]}. */
  public static void main(String[] args) throws IOException {
    SourceTree tree = new SourceTree(Path.of(args[0]));
    ContractionSources.write(tree);
    ElementwiseSources.write(tree);
    FftSources.write(tree);
    SparseSources.write(tree);
    tree.deleteStaleFiles();
  }
}
