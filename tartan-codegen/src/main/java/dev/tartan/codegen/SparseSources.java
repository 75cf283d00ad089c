package dev.tartan.codegen;

import java.io.IOException;

final class SparseSources {
  private SparseSources() {}

  static void write(SourceTree tree) throws IOException {}
}
