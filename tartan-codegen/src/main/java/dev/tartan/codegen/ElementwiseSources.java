package dev.tartan.codegen;

import java.io.IOException;

final class ElementwiseSources {
  private ElementwiseSources() {}

  static void write(SourceTree tree) throws IOException {}
}
