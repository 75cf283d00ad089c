package dev.tartan.codegen;

import java.io.IOException;

final class IndexSources {
  private IndexSources() {}

  static void write(SourceTree tree) throws IOException {}
}
