package dev.tartan.codegen;

import java.io.IOException;

final class ContractionSources {
  private ContractionSources() {}

  static void write(SourceTree tree) throws IOException {}
}
